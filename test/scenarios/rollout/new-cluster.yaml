# A cluster created during a rollout, halted or not, gets the last revision that completed.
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
        rollout: {soak: 30m}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v2}}}}
    then: 5m
    expect:
      policyStatus:
        prod: {rollout: {state: Progressing, wave: 1, reached: 1}}
  - cluster: {project: acme, location: us-east1, name: new}
    then: 10m
    expect:
      policyStatus:
        prod: {rollout: {state: Progressing, wave: 1, reached: 1}}
      records:
        acme_us-east1_new: {state: Enrolled, revisions: {prod: 1}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/api: {configmanagement: {configSync: {git: {policyDir: v2}}}}
            projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {policyDir: v1}}}}
            projects/100/locations/us-east1/memberships/db: {configmanagement: {configSync: {git: {policyDir: v1}}}}
            projects/100/locations/us-east1/memberships/new: {configmanagement: {configSync: {git: {policyDir: v1}}}}
  - wait: 35m
    then: 0s
    expect:
      policyStatus:
        prod: {rollout: {state: Complete, failures: null}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/api: {configmanagement: {configSync: {git: {policyDir: v2}}}}
            projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {policyDir: v2}}}}
            projects/100/locations/us-east1/memberships/db: {configmanagement: {configSync: {git: {policyDir: v2}}}}
            projects/100/locations/us-east1/memberships/new: {configmanagement: {configSync: {git: {policyDir: v2}}}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: typo}}}}
    then: 15m
    expect:
      policyStatus:
        prod: {rollout: {state: Halted, reached: 1, total: 4}}
  - cluster: {project: acme, location: us-east1, name: newer}
    then: 15m
    expect:
      policyStatus:
        prod: {rollout: {state: Halted, reached: 1}}
      records:
        acme_us-east1_newer: {state: Enrolled, revisions: {prod: 2}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/newer: {configmanagement: {configSync: {git: {policyDir: v2}}}}
