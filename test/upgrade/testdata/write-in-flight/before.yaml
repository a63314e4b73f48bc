# Hub is slow. At the upgrade it is still writing web's spec, and still creating db's membership.
projects: [{id: acme, number: "100"}]
hub: {origin: blank}
timing: {clusterCreate: 1m, membership: 4m, feature: 8m}
given:
  - feature: {project: acme, name: configmanagement}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        features:
          configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v1}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web}
    then: 5m
  - cluster: {project: acme, location: us-east1, name: db}
    then: 3m
    expect:
      records:
        acme_us-east1_web: {state: Waiting, reason: OperationPending, membership: {outcome: Created}, features: {configmanagement: {outcome: Pending}}}
        acme_us-east1_db: {state: Waiting, reason: OperationPending}
