# One cluster has failed, which maxFailures allows, when a mistyped edit arrives. The edit goes to that
# cluster first, and its second failure halts it: the four that had the last edit in health do not all get it.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
hub: {unhealthy: [typo, v2-web-002]}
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
  - policy:
      id: prod
      doc:
        <<: *prod
        rollout: &rollout {maxFailures: 1, waves: [1, 5, 100%], soak: 30m}
        features:
          configmanagement: {configSync: {git: {<<: *git, policyDir: "v2-{name}"}}}
    then: 50m
    expect:
      harmed: 1
      policyStatus:
        prod: {rollout: {state: Progressing}}
  - policy:
      id: prod
      doc:
        <<: *prod
        rollout: *rollout
        features:
          configmanagement: {configSync: {git: {<<: *git, policyDir: typo}}}
    then: 30m
expect:
  harmed: 2
  policyStatus:
    prod: {rollout: {state: Halted}}
  features:
    - membershipSpecs:
        projects/100/locations/us-east1/memberships/web-002: {configmanagement: {configSync: {git: {policyDir: typo}}}}
