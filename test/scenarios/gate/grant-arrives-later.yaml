# Hub refuses every write while a mistyped edit goes live. A refusal proves nothing, so when the grant is
# made the edit still starts at one cluster.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
hub: {unhealthy: [typo]}
given:
  - feature: {project: acme-fleet, name: configmanagement}
  - cluster: {project: acme-prod, location: us-east1, name: web, count: 6}
  - policy:
      id: prod
      doc: &prod
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features:
          configmanagement:
            configSync:
              git: &git {syncRepo: "https://git.example/acme/config", secretType: none, policyDir: good}
steps:
  - wait: 20m
  - fault: {match: "PATCH .*gkehub", status: 403, times: 1000}
    then: 0s
  - policy:
      id: prod
      doc:
        <<: *prod
        features:
          configmanagement: {configSync: {git: {<<: *git, policyDir: typo}}}
    then: 40m
    expect:
      harmed: 0
  - fault: {clear: true}
    then: 40m
expect:
  harmed: 1
  policyStatus:
    prod: {rollout: {state: Halted}}
