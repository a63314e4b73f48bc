# Hub does not touch the state of a feature that a write leaves as it was. The rollout goes on all the same.
projects: [{id: acme, number: "100"}]
hub: {states: quiet}
given:
  - feature: {project: acme, name: policycontroller}
  - cluster: {project: acme, location: us-east1, name: c, count: 3}
  - policy: {id: prod, doc: {mode: enforce, match: {all: true}, features: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: 60}}}}}
steps:
  - wait: 20m
    then: 0s
  - policy: {id: prod, doc: {mode: enforce, match: {all: true}, rollout: {soak: 0s}, features: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: 120}}}}}
    then: 6m
    expect: {policyStatus: {prod: {rollout: {state: Progressing, waitingFor: Health, reached: 1}}}}
  - wait: 20m
    then: 0s
expect:
  policyStatus: {prod: {rollout: {state: Complete, reached: 3}}}
  records:
    acme_us-east1_c-001: {health: Healthy, revisions: {prod: 2}}
    acme_us-east1_c-002: {health: Healthy, revisions: {prod: 2}}
    acme_us-east1_c-003: {health: Healthy, revisions: {prod: 2}}
