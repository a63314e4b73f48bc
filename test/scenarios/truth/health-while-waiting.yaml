# A feature whose next write waits for another keeps its own health. A hold says that health is not read.
projects:
  - {id: acme, number: '100'}
hub: {unhealthy: [MANAGEMENT_AUTOMATIC]}
given:
  - feature: {project: acme, name: configmanagement}
  - feature: {project: acme, name: servicemesh}
  - policy:
      id: base
      doc:
        mode: enforce
        match: {all: true}
        features: {servicemesh: {management: automatic}, configmanagement: {configSync: {git: {syncRepo: "https://git.example/a", secretType: none}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web, autopilot: {enabled: true}}
  - policy:
      id: base
      doc:
        mode: enforce
        match: {all: true}
        after: {configmanagement: servicemesh}
        features:
          servicemesh: {management: automatic}
          configmanagement: {configSync: {git: {syncRepo: "https://git.example/a", secretType: none, policyDir: next}}}
    expect:
      records:
        acme_us-east1_web: {features: {configmanagement: {outcome: Pending, reason: FeatureOrder, health: Healthy}}}
  - document: {path: holds/acme_us-east1_web, doc: {for: 4h}}
expect:
  records:
    acme_us-east1_web: {reason: OnHold, warnings: ["Features are not read during a hold, so the health shown is from before it."]}
