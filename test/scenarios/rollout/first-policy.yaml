# A first policy enrolls existing clusters in waves. A new cluster gets it at once.
# By name alone, the order is api, web, db.
projects: [{id: acme, number: "100"}]
hub: {unhealthy: [typo]}
given:
  - feature: {project: acme, name: configmanagement}
  - cluster: {project: acme, location: us-east1, name: api}
  - cluster: {project: acme, location: us-east1, name: web}
  - cluster: {project: acme, location: us-east1, name: db}
steps:
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        rollout: {soak: 30m}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v1}}}}
    then: 8m
    expect:
      policyStatus:
        prod: {rollout: {state: Progressing, wave: 1, reached: 1}}
      records:
        acme_us-east1_web: {state: Waiting, reason: RolloutPending, membership: null}
        acme_us-east1_db: {state: Waiting, reason: RolloutPending, membership: null}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/api: {configmanagement: {configSync: {git: {policyDir: v1}}}}
            projects/100/locations/us-east1/memberships/web: null
            projects/100/locations/us-east1/memberships/db: null
  - cluster: {project: acme, location: us-east1, name: new}
    then: 10m
    expect:
      policyStatus:
        prod: {rollout: {state: Progressing, wave: 1, reached: 1}}
      records:
        acme_us-east1_new: {state: Enrolled}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/api: {configmanagement: {configSync: {git: {policyDir: v1}}}}
            projects/100/locations/us-east1/memberships/web: null
            projects/100/locations/us-east1/memberships/db: null
            projects/100/locations/us-east1/memberships/new: {configmanagement: {configSync: {git: {policyDir: v1}}}}
  - wait: 30m
    then: 0s
    expect:
      policyStatus:
        prod: {rollout: {state: Complete, failures: null}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/api: {configmanagement: {configSync: {git: {policyDir: v1}}}}
            projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {policyDir: v1}}}}
            projects/100/locations/us-east1/memberships/db: {configmanagement: {configSync: {git: {policyDir: v1}}}}
