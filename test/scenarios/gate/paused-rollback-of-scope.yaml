# A change of scope is rolled back during its rollout, while paused. The first cluster should get scope a back.
projects:
- {id: acme, number: '100'}
given:
- cluster: {project: acme, location: us-east1, name: api}
- cluster: {project: acme, location: us-east1, name: web}
- cluster: {project: acme, location: us-east1, name: db}
- call:
    method: POST
    url: https://gkehub.googleapis.com/v1/projects/acme/locations/global/scopes?scopeId=a
    body: {}
- call:
    method: POST
    url: https://gkehub.googleapis.com/v1/projects/acme/locations/global/scopes?scopeId=b
    body: {}
- policy:
    id: prod
    doc:
      mode: enforce
      match: {all: true}
      fleet:
        scopes: [a]
steps:
- {wait: 20m, then: 0s}
- policy:
    id: prod
    doc:
      mode: enforce
      match: {all: true}
      fleet:
        scopes: [b]
  then: 5m
- policy:
    id: prod
    doc:
      mode: enforce
      match: {all: true}
      fleet:
        scopes: [a]
      rollout: {paused: true}
  then: 1h
expect:
  records:
    acme_us-east1_api:
      reason: null
      scopes: {a: Created}
