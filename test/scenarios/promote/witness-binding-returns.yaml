# Dev is watched again for a removed binding, and somebody puts that back meanwhile. The next stage keeps its own.
projects: [{id: acme, number: "100"}]
given:
  - cluster: {project: acme, location: us-east1, name: dev, resourceLabels: {env: dev}}
  - cluster: {project: acme, location: us-east1, name: last}
  - call: {method: POST, url: "https://gkehub.googleapis.com/v1/projects/acme/locations/global/scopes?scopeId=a", body: {}}
  - call: {method: POST, url: "https://gkehub.googleapis.com/v1/projects/acme/locations/global/scopes?scopeId=b", body: {}}
  - policy: {id: p, doc: {mode: enforce, match: {all: true}, fleet: {scopes: [a, b]}}}
steps:
  - wait: 20m
    then: 0s
  - policy: {id: p, doc: {mode: enforce, match: {all: true}, fleet: {scopes: [a]}, rollout: &stages {stages: [{name: dev, match: {labels: {env: dev}}, soak: 2h}]}}}
  - policy: {id: p, doc: {mode: "off", match: {all: true}, fleet: {scopes: [a]}, rollout: *stages}}
    then: 5m
  - policy: {id: p, doc: {mode: enforce, match: {all: true}, fleet: {scopes: [a]}, rollout: *stages}}
  - call: {method: POST, url: "https://gkehub.googleapis.com/v1/projects/acme/locations/us-east1/memberships/dev/bindings?membershipBindingId=enroller-b", body: {scope: projects/acme/locations/global/scopes/b}}
    then: 3h
expect:
  records:
    acme_us-east1_last: {reason: RolloutPending}
  policyStatus:
    p: {rollout: {state: Halted}}
