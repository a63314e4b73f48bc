# An edit cuts short the soak of a removed binding in dev, and is taken back. Dev is watched again, and the next stage follows.
projects: [{id: acme, number: "100"}]
given:
  - cluster: {project: acme, location: us-east1, name: dev, resourceLabels: {env: dev}}
  - cluster: {project: acme, location: us-east1, name: last}
  - call: {method: POST, url: "https://gkehub.googleapis.com/v1/projects/acme/locations/global/scopes?scopeId=a", body: {}}
  - call: {method: POST, url: "https://gkehub.googleapis.com/v1/projects/acme/locations/global/scopes?scopeId=b", body: {}}
  - call: {method: POST, url: "https://gkehub.googleapis.com/v1/projects/acme/locations/global/scopes?scopeId=c", body: {}}
  - policy: {id: p, doc: {mode: enforce, match: {all: true}, fleet: {scopes: [a, b]}, rollout: &stages {stages: [{name: dev, match: {labels: {env: dev}}, soak: 3h}]}}}
steps:
  - wait: 20m
  - policy: {id: p, doc: {mode: enforce, match: {all: true}, fleet: {scopes: [a]}, rollout: *stages}}
  - policy: {id: p, doc: {mode: enforce, match: {all: true}, fleet: {scopes: [a, b, c]}, rollout: *stages}}
  - policy: {id: p, doc: {mode: enforce, match: {all: true}, fleet: {scopes: [a]}, rollout: *stages}}
    then: 1h
    expect:
      policyStatus:
        p: {rollout: {state: Progressing}}
  - wait: 6h
    expect:
      policyStatus:
        p: {rollout: {state: Complete, notReached: 0}}
      records:
        acme_us-east1_last: {state: Enrolled, reason: null, revisions: {p: 4}}
