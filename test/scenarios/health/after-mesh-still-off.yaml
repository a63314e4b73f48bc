# A mesh that is off is healthy by its spec. Config Sync still waits while the change that turns it on is paused.
projects: [{id: acme, number: "100"}]
given:
  - feature: {project: acme, name: configmanagement}
  - feature: {project: acme, name: servicemesh}
  - cluster: {project: acme, location: us-east1, name: web, workloadIdentityConfig: {workloadPool: acme.svc.id.goog}}
  - policy: {id: mesh, doc: {mode: enforce, match: {all: true}, features: {servicemesh: {management: manual}}}}
steps:
  - wait: 20m
    then: 0s
  - policy: {id: mesh, doc: {mode: enforce, match: {all: true}, rollout: {paused: true}, features: {servicemesh: {management: automatic}}}}
  - policy:
      id: sync
      doc:
        mode: enforce
        match: {all: true}
        after: {configmanagement: servicemesh}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: prod}}}}
    expect:
      records: {acme_us-east1_web: {features: {servicemesh: {installed: false}, configmanagement: {reason: FeatureOrder}}}}
      features: [{name: projects/acme/locations/global/features/configmanagement, membershipSpecs: null}, {}]
  - policy: {id: mesh, doc: {mode: enforce, match: {all: true}, features: {servicemesh: {management: automatic}}}}
expect:
  records:
    acme_us-east1_web: {state: Enrolled, health: Healthy, features: {servicemesh: {installed: true}, configmanagement: {installed: true}}}
