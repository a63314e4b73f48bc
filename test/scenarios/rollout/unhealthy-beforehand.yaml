# A cluster that was already in error is neither the canary nor a failure.
# By name alone, the order is api, web, db.
projects: [{id: acme, number: "100"}]
hub: {unhealthy: ["7777"]}
given:
  - feature: {project: acme, name: configmanagement}
  - feature: {project: acme, name: policycontroller}
  - cluster: {project: acme, location: us-east1, name: api}
  - cluster: {project: acme, location: us-east1, name: web}
  - cluster: {project: acme, location: us-east1, name: db}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v1}}}}
  - policy:
      id: audit
      doc:
        mode: enforce
        match: {names: [api]}
        features: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "7777"}}}
steps:
  - wait: 15m
    then: 0s
    expect:
      records:
        acme_us-east1_api: {features: {policycontroller: {health: Error}}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v2}}}}
    then: 10m
    expect:
      policyStatus:
        prod: {rollout: {state: Progressing, wave: 1, reached: 1}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/api: {configmanagement: {configSync: {git: {policyDir: v1}}}}
            projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {policyDir: v2}}}}
            projects/100/locations/us-east1/memberships/db: {configmanagement: {configSync: {git: {policyDir: v1}}}}
  - wait: 30m
    then: 0s
    expect:
      policyStatus:
        prod: {rollout: {state: Complete, failures: null}}
      records:
        acme_us-east1_api: {features: {policycontroller: {health: Error}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/api: {configmanagement: {configSync: {git: {policyDir: v2}}}}
            projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {policyDir: v2}}}}
            projects/100/locations/us-east1/memberships/db: {configmanagement: {configSync: {git: {policyDir: v2}}}}
