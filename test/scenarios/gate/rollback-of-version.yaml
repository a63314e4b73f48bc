# The bad edit pinned a version, where Hub had chosen one. Going back restores the one that Hub chose.
env: {ENROLLER_FLEETS: '{"fleet-prod": ["folders/30"], "fleet-staging": ["folders/20"]}'}
projects:
  - {id: fleet-prod, number: "100", parent: organizations/1}
  - {id: fleet-staging, number: "101", parent: organizations/1}
  - {id: app, number: "200", parent: folders/30}
folders: {"20": organizations/1, "30": organizations/1}
hub: {unhealthy: ['1\.20\.0']}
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
              git: &git {syncRepo: "https://git.example/acme/c", secretType: none}
steps:
  - cluster: {project: app, location: us-central1, name: c, count: 3}
  - policy:
      id: prod
      doc:
        <<: *prod
        features:
          configmanagement: {version: 1.20.0, configSync: {git: *git}}
    expect:
      harmed: 1
      policyStatus:
        prod: {rollout: {state: Halted}}
  - policy: {id: prod, doc: *prod}
    then: 3h
expect:
  harmed: 1
  policyStatus:
    prod: {rollout: {state: Complete}}
  records:
    app_us-central1_c-001: &healthy {features: {configmanagement: {health: Healthy}}}
    app_us-central1_c-002: *healthy
    app_us-central1_c-003: *healthy
  features:
    - membershipSpecs:
        projects/100/locations/us-central1/memberships/c-001: &latest {configmanagement: {version: 1.22.2}}
        projects/100/locations/us-central1/memberships/c-002: *latest
        projects/100/locations/us-central1/memberships/c-003: *latest
