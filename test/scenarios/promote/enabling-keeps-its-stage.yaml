# Somebody is enabling the feature in dev's fleet, so it cannot be written there yet. Later stages wait.
projects: [{id: acme-dev, number: "100"}, {id: acme-prod, number: "200"}]
timing: {feature: 10m}
given:
  - feature: {project: acme-prod, name: policycontroller}
  - cluster: {project: acme-dev, location: us-east1, name: dev, resourceLabels: {env: dev}}
  - cluster: {project: acme-prod, location: us-east1, name: last}
  - policy: {id: p, doc: {mode: enforce, match: {all: true}, rollout: &stages {stages: [{name: dev, match: {labels: {env: dev}}}]}}}
steps:
  - wait: 20m
    then: 0s
  - call: {method: POST, url: "https://gkehub.googleapis.com/v1/projects/acme-dev/locations/global/features?featureId=policycontroller", body: {}}
    then: 0s
  - policy: {id: p, doc: {mode: enforce, match: {all: true}, features: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: 90}}}, rollout: *stages}}
    then: 5m
    expect:
      records:
        acme-dev_us-east1_dev: {state: Waiting, reason: OperationPending}
        acme-prod_us-east1_last: {reason: RolloutPending}
      policyStatus:
        p: {rollout: {state: Progressing, reached: 0, stuck: null}}
  - wait: 2h
    expect:
      policyStatus:
        p: {rollout: {state: Complete, reached: 2, notReached: 0}}
