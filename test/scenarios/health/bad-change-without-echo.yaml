# Policy Controller's state does not repeat its spec. A bad change stops at one cluster even with no soak, and so does a fix that mends nothing.
projects: [{id: acme, number: "100"}]
hub: {unhealthy: [typo]}
given:
  - feature: {project: acme, name: policycontroller}
  - cluster: {project: acme, location: us-east1, name: c, count: 4}
  - policy: {id: prod, doc: {mode: enforce, match: {all: true}, features: {policycontroller: {policyControllerHubConfig: {exemptableNamespaces: [tools]}}}}}
steps:
  - wait: 20m
    then: 0s
  - policy: {id: prod, doc: {mode: enforce, match: {all: true}, rollout: {soak: 0s}, features: {policycontroller: {policyControllerHubConfig: {exemptableNamespaces: [typo]}}}}}
    expect: {harmed: 1, policyStatus: {prod: {rollout: {state: Halted}}}}
  - policy: {id: prod, doc: {mode: enforce, match: {all: true}, rollout: {soak: 0s}, features: {policycontroller: {policyControllerHubConfig: {exemptableNamespaces: [another-typo]}}}}}
    then: 20m
    expect: {harmed: 1, policyStatus: {prod: {rollout: {state: Halted}}}}
  - policy: {id: prod, doc: {mode: enforce, match: {all: true}, rollout: {soak: 0s}, features: {policycontroller: {policyControllerHubConfig: {exemptableNamespaces: [tools, lab]}}}}}
    then: 40m
expect:
  harmed: 1
  policyStatus: {prod: {rollout: {state: Complete}}}
  records:
    acme_us-east1_c-001: {health: Healthy, revisions: {prod: 4}}
    acme_us-east1_c-002: {health: Healthy, revisions: {prod: 4}}
    acme_us-east1_c-003: {health: Healthy, revisions: {prod: 4}}
    acme_us-east1_c-004: {health: Healthy, revisions: {prod: 4}}
