# A binding whose reply is lost is found again, and is still ours to remove.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - call: {method: POST, url: "https://gkehub.googleapis.com/v1/projects/acme-fleet/locations/global/scopes?scopeId=shop", body: {}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet, scopes: [shop]}
steps:
  - fault: {match: "POST .*/bindings", times: 1, loseResponse: true}
    then: 0s
  - cluster: {project: acme-prod, location: us-east1, name: web, workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}
    then: 15m
    expect:
      records:
        acme-prod_us-east1_web: {state: Enrolled, scopes: {shop: Created}}
      bindings: [{scope: projects/acme-fleet/locations/global/scopes/shop}]
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
    then: 20m
    expect:
      records:
        acme-prod_us-east1_web: {state: Enrolled}
      bindings: []
