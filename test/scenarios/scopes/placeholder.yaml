# A cluster's creator cannot choose the team that gets access.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - call: {method: POST, url: "https://gkehub.googleapis.com/v1/projects/acme-fleet/locations/global/scopes?scopeId=web", body: {}}
steps:
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet, scopes: ["{name}"]}
    then: 2m
  - cluster: {project: acme-prod, location: us-east1, name: web, workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}
    then: 10m
    expect:
      policyStatus: {prod: {errors: [{field: "fleet.scopes[0]"}]}}
      bindings: []
