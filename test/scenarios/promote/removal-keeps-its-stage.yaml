# The mesh cannot be written in dev while Google still removes it. That stage has no proof, so later ones wait.
projects: [{id: acme, number: "100"}]
hub: {stalled: [NOT_INSTALLED]}
given:
  - feature: {project: acme, name: servicemesh}
  - cluster: {project: acme, location: us-east1, name: dev, resourceLabels: {env: dev}, workloadIdentityConfig: {workloadPool: acme.svc.id.goog}}
  - cluster: {project: acme, location: us-east1, name: last, workloadIdentityConfig: {workloadPool: acme.svc.id.goog}}
  - policy: {id: base, doc: {mode: enforce, match: {all: true}, rollout: &stages {stages: [{name: dev, match: {labels: {env: dev}}}]}}}
  - policy: {id: trial, doc: {mode: enforce, match: {labels: {env: dev}}, features: {servicemesh: {management: automatic}}}}
steps:
  - wait: 20m
    then: 0s
  - policy: {id: trial, doc: {mode: enforce, match: {labels: {env: dev}}, features: {servicemesh: uninstalled}}}
    then: 5m
  - policy: {id: trial, doc: null}
    then: 1m
  - policy: {id: base, doc: {mode: enforce, match: {all: true}, features: {servicemesh: {management: automatic}}, rollout: *stages}}
    then: 10m
    expect:
      records:
        acme_us-east1_dev: {state: Waiting, reason: UninstallPending}
        acme_us-east1_last: {reason: RolloutPending}
      policyStatus:
        base: {rollout: {state: Progressing, reached: 0, stuck: null}}
  - wait: 2h
    expect:
      policyStatus:
        base: {rollout: {state: Complete, reached: 2, notReached: 0}}
