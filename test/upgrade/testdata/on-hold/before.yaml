# A hold of four hours, counted from when it was saved, keeps an edit off the cluster.
projects: [{id: acme, number: "100"}]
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
    then: 20m
  - document: {path: holds/acme_us-east1_web, doc: {for: 4h, reason: incident}}
    then: 0s
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        features:
          configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v2}}}
    then: 5m
  - publish: acme/us-east1/web
    then: 85m
    expect:
      records:
        acme_us-east1_web: {state: Skipped, reason: OnHold}
