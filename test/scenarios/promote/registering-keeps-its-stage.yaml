# Somebody is registering dev, so nothing can be written there yet. Later stages wait.
projects: [{id: acme, number: "100"}]
timing: {membership: 10m}
given:
  - feature: {project: acme, name: policycontroller}
  - cluster: {project: acme, location: us-east1, name: dev, resourceLabels: {env: dev}}
  - cluster: {project: acme, location: us-east1, name: last}
steps:
  - wait: 20m
    then: 0s
  - call: {method: POST, url: "https://gkehub.googleapis.com/v1/projects/acme/locations/us-east1/memberships?membershipId=dev", body: {endpoint: {gkeCluster: {resourceLink: //container.googleapis.com/projects/acme/locations/us-east1/clusters/dev}}}}
    then: 0s
  - policy: {id: p, doc: {mode: enforce, match: {all: true}, features: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: 90}}}, rollout: {stages: [{name: dev, match: {labels: {env: dev}}}]}}}
    then: 5m
    expect:
      records:
        acme_us-east1_dev: {state: Waiting, reason: OperationPending}
        acme_us-east1_last: {reason: RolloutPending}
      policyStatus:
        p: {rollout: {state: Progressing, reached: 0, stuck: null}}
  - wait: 2h
    expect:
      policyStatus:
        p: {rollout: {state: Complete, reached: 2, notReached: 0}}
