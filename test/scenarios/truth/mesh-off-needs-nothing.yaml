# A policy turns the mesh off. The fleet does not have it, nor the cluster a workload pool, and neither is needed.
projects: [{id: acme, number: "100"}]
hub: {unhealthy: [typo]}
given:
  - policy: {id: base, doc: {mode: enforce, match: {all: true}, features: {servicemesh: {management: not_installed}}, fleet: {enableFeatures: true}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web}
    then: 20m
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {servicemesh: {outcome: AlreadySet}}}}
