# The bad edit added Config Sync, which never became healthy. Going back removes that spec.
# By name alone, web-004 goes first.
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
steps:
  - wait: 20m
  - policy:
      id: prod
      doc:
        <<: *prod
        features:
          configmanagement:
            configSync:
              git: {syncRepo: "https://git.example/acme/config", secretType: none, policyDir: typo}
    then: 15m
    expect:
      harmed: 1
      policyStatus:
        prod: {rollout: {state: Halted}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web-004: {configmanagement: {configSync: {git: {policyDir: typo}}}}
  - policy: {id: prod, doc: *prod}
    then: 130m
expect:
  harmed: 1
  policyStatus:
    prod: {rollout: {state: Complete}}
  features: [{name: projects/acme-fleet/locations/global/features/configmanagement, membershipSpecs: null}]
