# A feature that is turned off is healthy once it is gone, and that opens the next wave.
projects: [{id: acme, number: "100"}]
given:
  - feature: {project: acme, name: policycontroller}
  - feature: {project: acme, name: servicemesh}
  - cluster: {project: acme, location: us-east1, name: c, count: 2, workloadIdentityConfig: {workloadPool: acme.svc.id.goog}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        features: {servicemesh: {management: automatic}, policycontroller: {policyControllerHubConfig: {installSpec: enabled}}}
steps:
  - wait: 20m
    then: 0s
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        features: {servicemesh: {management: not_installed}, policycontroller: {policyControllerHubConfig: {installSpec: not_installed}}}
expect:
  policyStatus: {prod: {rollout: {state: Complete, reached: 2}}}
  records:
    acme_us-east1_c-001:
      health: Healthy
      features: {servicemesh: {health: Healthy, installed: false}, policycontroller: {health: Healthy, installed: false, version: null}}
    acme_us-east1_c-002: {health: Healthy, features: {servicemesh: {installed: false}, policycontroller: {installed: false}}}
