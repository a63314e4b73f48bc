# The labeled cluster goes first, and the rest wait for its soak.
# By name alone, the order is api, web, db.
projects: [{id: acme, number: "100"}]
hub: {unhealthy: [typo]}
given:
  - feature: {project: acme, name: configmanagement}
  - cluster: {project: acme, location: us-east1, name: api}
  - cluster: {project: acme, location: us-east1, name: web}
  - cluster: {project: acme, location: us-east1, name: db, resourceLabels: {tier: canary}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v1}}}}
steps:
  - wait: 15m
    then: 0s
    expect:
      policyStatus:
        prod: {rollout: {state: Complete}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/api: {configmanagement: {configSync: {git: {policyDir: v1}}}}
            projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {policyDir: v1}}}}
            projects/100/locations/us-east1/memberships/db: {configmanagement: {configSync: {git: {policyDir: v1}}}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        rollout: {canaries: {tier: canary}}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v2}}}}
    then: 10m
    expect:
      policyStatus:
        prod: {rollout: {state: Progressing, wave: 1, reached: 1}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/api: {configmanagement: {configSync: {git: {policyDir: v1}}}}
            projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {policyDir: v1}}}}
            projects/100/locations/us-east1/memberships/db: {configmanagement: {configSync: {git: {policyDir: v2}}}}
  - wait: 20m
    then: 0s
    expect:
      policyStatus:
        prod: {rollout: {state: Complete, failures: null}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/api: {configmanagement: {configSync: {git: {policyDir: v2}}}}
            projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {policyDir: v2}}}}
            projects/100/locations/us-east1/memberships/db: {configmanagement: {configSync: {git: {policyDir: v2}}}}
