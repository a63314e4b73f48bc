# An invalid draft of another policy matches the same clusters. The rollback still repairs the broken one.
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
  - policy:
      id: prod
      doc:
        <<: *prod
        features:
          configmanagement: {configSync: {git: {<<: *git, policyDir: typo}}}
    then: 15m
    expect:
      harmed: 1
      policyStatus:
        prod: {rollout: {state: Halted}}
  - policy:
      id: draft
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        featurs: {}
    then: 5m
  - policy: {id: prod, doc: *prod}
    then: 60m
expect:
  harmed: 1
  records:
    acme-prod_us-east1_web-001: &healthy {features: {configmanagement: {health: Healthy}}}
    acme-prod_us-east1_web-002: *healthy
    acme-prod_us-east1_web-003: *healthy
    acme-prod_us-east1_web-004: *healthy
    acme-prod_us-east1_web-005: *healthy
    acme-prod_us-east1_web-006: *healthy
  features:
    - membershipSpecs:
        projects/100/locations/us-east1/memberships/web-001: &good {configmanagement: {configSync: {git: {policyDir: good}}}}
        projects/100/locations/us-east1/memberships/web-002: *good
        projects/100/locations/us-east1/memberships/web-003: *good
        projects/100/locations/us-east1/memberships/web-004: *good
        projects/100/locations/us-east1/memberships/web-005: *good
        projects/100/locations/us-east1/memberships/web-006: *good
