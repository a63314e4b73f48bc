# A failure counts against the changes that the failed write carried. Another policy's write of another feature goes on.
# By name alone, the order is api, web, db.
projects: [{id: acme, number: "100"}]
hub: {unhealthy: [typo]}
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
        match: {all: true}
        features: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "60"}}}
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
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: typo}}}}
    then: 0s
  - policy:
      id: audit
      doc:
        mode: enforce
        match: {all: true}
        features: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "90"}}}
    then: 70m
    expect:
      policyStatus:
        prod: {rollout: {state: Halted, wave: 1, reached: 1, total: 3, failures: [{cluster: projects/acme/locations/us-east1/clusters/api}]}}
        audit: {rollout: {state: Complete, reached: 3, failures: null}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/api: {configmanagement: {configSync: {git: {policyDir: typo}}}}
            projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {policyDir: v1}}}}
            projects/100/locations/us-east1/memberships/db: {configmanagement: {configSync: {git: {policyDir: v1}}}}
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/api: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "90"}}}
            projects/100/locations/us-east1/memberships/web: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "90"}}}
            projects/100/locations/us-east1/memberships/db: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "90"}}}
