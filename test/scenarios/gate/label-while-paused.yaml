# A new label changes one policy's directory and makes another policy match. Both are paused, so neither the
# spec nor the cluster is written.
env: {ENROLLER_FLEETS: '{"fleet-prod": ["folders/30"], "fleet-staging": ["folders/20"]}'}
projects:
  - {id: fleet-prod, number: "100", parent: organizations/1}
  - {id: fleet-staging, number: "101", parent: organizations/1}
  - {id: app, number: "200", parent: folders/30}
folders: {"20": organizations/1, "30": organizations/1}
given:
  - feature: {project: fleet-prod, name: configmanagement}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["30"]}
        fleet: {project: fleet-prod}
        rollout: {paused: true}
        features:
          configmanagement:
            configSync:
              git: {syncRepo: "https://git.example/acme/c", secretType: none, policyDir: "teams/{labels.team}"}
  - policy:
      id: registry
      doc:
        mode: enforce
        match: {labels: {registry: "true"}}
        rollout: {paused: true}
        cluster:
          allowNodeRecreation: true
          containerdConfig:
            privateRegistryAccessConfig:
              enabled: true
              certificateAuthorityDomainConfig:
                - fqdns: [r.example]
                  gcpSecretManagerCertificateConfig: {secretUri: projects/100/secrets/ca/versions/1}
  - cluster: {project: app, location: us-central1, name: c, resourceLabels: {team: a}}
steps:
  - wait: 30m
    expect:
      features:
        - membershipSpecs:
            projects/100/locations/us-central1/memberships/c: &teamA {configmanagement: {configSync: {git: {policyDir: teams/a}}}}
  - call:
      method: POST
      url: https://container.googleapis.com/v1/projects/app/locations/us-central1/clusters/c:setResourceLabels
      body: {resourceLabels: {team: b, registry: "true"}}
expect:
  records:
    app_us-central1_c: {state: Enrolled, reason: RolloutPending}
  clusters: [{nodePoolDefaults: {nodeConfigDefaults: {containerdConfig: null}}}]
  features:
    - membershipSpecs:
        projects/100/locations/us-central1/memberships/c: *teamA
