# An edit reaches all six clusters and fails on one. The fix is mistyped: it goes to the failed cluster, and
# the five healthy ones keep what they have.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
hub: {unhealthy: [typo, v2-web-001]}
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
        features:
          configmanagement: {configSync: {git: {<<: *git, policyDir: "v2-{name}"}}}
    then: 30m
  - policy:
      id: prod
      doc:
        <<: *prod
        features:
          configmanagement: {configSync: {git: {<<: *git, policyDir: typo}}}
    then: 3h
expect:
  harmed: 1
  policyStatus:
    prod: {rollout: {state: Halted}}
  features:
    - membershipSpecs:
        projects/100/locations/us-east1/memberships/web-001: {configmanagement: {configSync: {git: {policyDir: typo}}}}
        projects/100/locations/us-east1/memberships/web-002: {configmanagement: {configSync: {git: {policyDir: v2-web-002}}}}
        projects/100/locations/us-east1/memberships/web-003: {configmanagement: {configSync: {git: {policyDir: v2-web-003}}}}
        projects/100/locations/us-east1/memberships/web-004: {configmanagement: {configSync: {git: {policyDir: v2-web-004}}}}
        projects/100/locations/us-east1/memberships/web-005: {configmanagement: {configSync: {git: {policyDir: v2-web-005}}}}
        projects/100/locations/us-east1/memberships/web-006: {configmanagement: {configSync: {git: {policyDir: v2-web-006}}}}
