# A mistyped policy can write nothing until the fleet has the feature. Enabling it makes every cluster due
# at once, and only the first is written.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
hub: {unhealthy: [typo]}
given:
  - cluster: {project: acme-prod, location: us-east1, name: web, count: 6}
steps:
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features:
          configmanagement:
            configSync:
              git: {syncRepo: "https://git.example/acme/config", secretType: none, policyDir: typo}
    then: 30m
    expect:
      harmed: 0
  - feature: {project: acme-fleet, name: configmanagement}
    then: 40m
expect:
  harmed: 1
  policyStatus:
    prod: {rollout: {state: Halted}}
