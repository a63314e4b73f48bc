# Dev's membership is being deleted when a policy hands both clusters over. The next stage waits to see what becomes of it.
projects: [{id: acme, number: "100"}]
timing: {membership: 10m}
given:
  - cluster: {project: acme, location: us-east1, name: dev, resourceLabels: {env: dev}}
  - cluster: {project: acme, location: us-east1, name: last}
  - policy: {id: p, doc: {mode: enforce, match: {all: true}}}
steps:
  - wait: 40m
    then: 0s
  - call: {method: DELETE, url: "https://gkehub.googleapis.com/v1/projects/acme/locations/us-east1/memberships/dev"}
    then: 0s
  - policy: {id: p, doc: {mode: enforce, match: {all: true}, fleet: {membership: unmanaged}, rollout: {stages: [{name: dev, match: {labels: {env: dev}}}]}}}
    then: 5m
    expect:
      policyStatus:
        p: {rollout: {state: Progressing, reached: 0, delayed: 1, stuck: null}}
  - wait: 2h
    expect:
      policyStatus:
        p: {rollout: {state: Complete, reached: 1, notReached: 0}}
