# An edit raises the version and mistypes policyDir. A higher policy gives the canary its own directory, so
# its health proves the version alone, and the directory still has to start at one cluster.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
hub: {unhealthy: [typo]}
given:
  - feature: {project: acme-fleet, name: configmanagement}
  - cluster: {project: acme-prod, location: us-east1, name: web, count: 9}
  - cluster: {project: acme-prod, location: us-east1, name: canary, resourceLabels: {tier: canary}}
  - policy:
      id: prod
      doc: &prod
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        rollout: {canaries: {tier: canary}}
        features:
          configmanagement:
            version: 1.19.2
            configSync:
              git: &git {syncRepo: "https://git.example/acme/config", secretType: none, policyDir: good}
  - policy:
      id: canary
      doc:
        mode: enforce
        priority: 10
        match: {folders: ["42"], labels: {tier: canary}}
        fleet: {project: acme-fleet}
        features:
          configmanagement: {configSync: {git: {policyDir: next}}}
steps:
  - wait: 20m
  - policy:
      id: prod
      doc:
        <<: *prod
        features:
          configmanagement: {version: 1.20.0, configSync: {git: {<<: *git, policyDir: typo}}}
    then: 60m
expect:
  harmed: 1
  policyStatus:
    prod: {rollout: {state: Halted}}
  features:
    - membershipSpecs:
        projects/100/locations/us-east1/memberships/canary: {configmanagement: {version: 1.20.0, configSync: {git: {policyDir: next}}}}
