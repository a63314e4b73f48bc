# A scope's name is mistyped. No cluster can be bound to it, so at most one may lose its old binding.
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
        scopes: [aa]
  then: 1h
expect:
  bindings:
  - {}
  - {}
