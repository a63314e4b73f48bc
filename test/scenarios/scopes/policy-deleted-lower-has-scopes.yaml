# Deleting a policy removes no binding when the policy that takes over has scopes of its own.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - call: {method: POST, url: "https://gkehub.googleapis.com/v1/projects/acme-fleet/locations/global/scopes?scopeId=shop", body: {}}
  - call: {method: POST, url: "https://gkehub.googleapis.com/v1/projects/acme-fleet/locations/global/scopes?scopeId=search", body: {}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet, scopes: [shop]}
        priority: 10
  - policy:
      id: base
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet, scopes: [search]}
steps:
  - cluster: {project: acme-prod, location: us-east1, name: web, workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}
    then: 10m
    expect:
      records:
        acme-prod_us-east1_web: {scopes: {shop: Created}}
  - policy: {id: prod, doc: null}
    then: 70m
    expect:
      records:
        acme-prod_us-east1_web: {state: Enrolled, policies: [base], scopes: {shop: Unmanaged, search: Created}}
      bindings: [{scope: projects/acme-fleet/locations/global/scopes/shop}, {scope: projects/acme-fleet/locations/global/scopes/search}]
