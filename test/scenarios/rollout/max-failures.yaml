# One failure is allowed, so the second halts the rollout.
# By name alone, the order is api, web, db.
projects: [{id: acme, number: "100"}]
hub: {unhealthy: [typo]}
given:
  - feature: {project: acme, name: configmanagement}
  - cluster: {project: acme, location: us-east1, name: api}
  - cluster: {project: acme, location: us-east1, name: web}
  - cluster: {project: acme, location: us-east1, name: db}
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
        rollout: {waves: [1, 2, 100%], maxFailures: 1}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: typo}}}}
    then: 1h
    expect:
      policyStatus:
        prod: {rollout: {state: Halted, reached: 2, total: 3, failures: [{cluster: projects/acme/locations/us-east1/clusters/api}, {cluster: projects/acme/locations/us-east1/clusters/web}]}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/api: {configmanagement: {configSync: {git: {policyDir: typo}}}}
            projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {policyDir: typo}}}}
            projects/100/locations/us-east1/memberships/db: {configmanagement: {configSync: {git: {policyDir: v1}}}}
