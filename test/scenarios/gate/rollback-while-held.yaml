# The broken cluster is on hold during the rollback. It is left alone, and the status counts it as not reached.
env: {ENROLLER_FLEETS: '{"fleet-prod": ["folders/30"], "fleet-staging": ["folders/20"]}'}
projects:
  - {id: fleet-prod, number: "100", parent: organizations/1}
  - {id: fleet-staging, number: "101", parent: organizations/1}
  - {id: app, number: "200", parent: folders/30}
folders: {"20": organizations/1, "30": organizations/1}
hub: {unhealthy: [typo]}
given:
  - feature: {project: fleet-prod, name: configmanagement}
  - policy:
      id: prod
      doc: &prod
        mode: enforce
        match: {folders: ["30"]}
        fleet: {project: fleet-prod}
        features:
          configmanagement:
            configSync:
              git: &git {syncRepo: "https://git.example/acme/c", secretType: none, policyDir: ok}
steps:
  - cluster: {project: app, location: us-central1, name: c}
  - policy:
      id: prod
      doc:
        <<: *prod
        features:
          configmanagement: {configSync: {git: {<<: *git, policyDir: typo}}}
  - document: {path: holds/app_us-central1_c, doc: {reason: INC-1, for: 4h}}
  - policy: {id: prod, doc: *prod}
expect:
  policyStatus:
    prod: {rollout: {notReached: 1}}
  features:
    - membershipSpecs:
        projects/100/locations/us-central1/memberships/c: {configmanagement: {configSync: {git: {policyDir: typo}}}}
