# The documented start: deploy read-only, write a policy, turn writes on and re-trigger everything. The policy
# is mistyped, and its time under read-only proved nothing, so it starts at one cluster.
env:
  ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'
  ENROLLER_READ_ONLY: "true"
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
hub: {unhealthy: [typo]}
given:
  - feature: {project: acme-fleet, name: configmanagement}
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
    then: 60m
    expect:
      memberships: []
  - env: {ENROLLER_READ_ONLY: "false"}
    then: 1m
  - publish: {all: true}
    then: 2h
expect:
  harmed: 1
  policyStatus:
    prod: {rollout: {state: Halted}}
