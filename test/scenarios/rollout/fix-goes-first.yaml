# A fix reaches both bad clusters at once, ahead of a canary and of a first wave of one.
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
        rollout: {waves: [2, 100%]}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: typo}}}}
    then: 20m
    expect:
      policyStatus:
        prod: {rollout: {state: Halted, failures: [{cluster: projects/acme/locations/us-east1/clusters/api}, {cluster: projects/acme/locations/us-east1/clusters/web}]}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/api: {configmanagement: {configSync: {git: {policyDir: typo}}}}
            projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {policyDir: typo}}}}
            projects/100/locations/us-east1/memberships/db: {configmanagement: {configSync: {git: {policyDir: v1}}}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        rollout: {canaries: {tier: canary}}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v2}}}}
    then: 4m
    expect:
      policyStatus:
        prod: {rollout: {state: Progressing, wave: 1, reached: 2}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/api: {configmanagement: {configSync: {git: {policyDir: v2}}}}
            projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {policyDir: v2}}}}
            projects/100/locations/us-east1/memberships/db: {configmanagement: {configSync: {git: {policyDir: v1}}}}
  - wait: 25m
    then: 0s
    expect:
      policyStatus:
        prod: {rollout: {state: Complete, failures: null}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/api: {configmanagement: {configSync: {git: {policyDir: v2}}}}
            projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {policyDir: v2}}}}
            projects/100/locations/us-east1/memberships/db: {configmanagement: {configSync: {git: {policyDir: v2}}}}
