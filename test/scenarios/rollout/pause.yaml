# A pause holds through sweeps and a re-trigger, and makes no revision. Lifting it finishes the rollout.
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
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v2}}}}
    then: 6m
    expect:
      policyStatus:
        prod: {rollout: {state: Progressing, wave: 1, reached: 1}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        rollout: {paused: true}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v2}}}}
    then: 70m
    expect:
      policyStatus:
        prod: {rollout: {state: Paused, wave: 1, reached: 1}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/api: {configmanagement: {configSync: {git: {policyDir: v2}}}}
            projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {policyDir: v1}}}}
            projects/100/locations/us-east1/memberships/db: {configmanagement: {configSync: {git: {policyDir: v1}}}}
  - publish: {all: true}
    then: 10m
    expect:
      policyStatus:
        prod: {rollout: {state: Paused, wave: 1, reached: 1}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/api: {configmanagement: {configSync: {git: {policyDir: v2}}}}
            projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {policyDir: v1}}}}
            projects/100/locations/us-east1/memberships/db: {configmanagement: {configSync: {git: {policyDir: v1}}}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v2}}}}
    then: 25m
    expect:
      policyStatus:
        prod: {rollout: {state: Complete, failures: null}}
      records:
        acme_us-east1_db: {revisions: {prod: 2}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/api: {configmanagement: {configSync: {git: {policyDir: v2}}}}
            projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {policyDir: v2}}}}
            projects/100/locations/us-east1/memberships/db: {configmanagement: {configSync: {git: {policyDir: v2}}}}
