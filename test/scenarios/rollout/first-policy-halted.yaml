# While a first policy is halted, a new cluster waits with the others. A fix enrolls them all.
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
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: typo}}}}
    then: 20m
    expect:
      policyStatus:
        prod: {rollout: {state: Halted, wave: 1, reached: 1, total: 3, failures: [{cluster: projects/acme/locations/us-east1/clusters/api}]}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/api: {configmanagement: {configSync: {git: {policyDir: typo}}}}
            projects/100/locations/us-east1/memberships/web: null
            projects/100/locations/us-east1/memberships/db: null
  - cluster: {project: acme, location: us-east1, name: new}
    then: 15m
  - publish: {all: true}
    then: 70m
    expect:
      policyStatus:
        prod: {rollout: {state: Halted, wave: 1, reached: 1, total: 3, failures: [{cluster: projects/acme/locations/us-east1/clusters/api}]}}
      records:
        acme_us-east1_web: {state: Waiting, reason: RolloutPending, membership: null}
        acme_us-east1_db: {state: Waiting, reason: RolloutPending, membership: null}
        acme_us-east1_new: {state: Waiting, reason: RolloutPending, membership: null}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/api: {configmanagement: {configSync: {git: {policyDir: typo}}}}
            projects/100/locations/us-east1/memberships/web: null
            projects/100/locations/us-east1/memberships/db: null
            projects/100/locations/us-east1/memberships/new: null
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v1}}}}
    then: 45m
    expect:
      policyStatus:
        prod: {rollout: {state: Complete, failures: null}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/api: {configmanagement: {configSync: {git: {policyDir: v1}}}}
            projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {policyDir: v1}}}}
            projects/100/locations/us-east1/memberships/db: {configmanagement: {configSync: {git: {policyDir: v1}}}}
            projects/100/locations/us-east1/memberships/new: {configmanagement: {configSync: {git: {policyDir: v1}}}}
