# Bindings, ours or not, do not keep a deleted cluster's membership in the fleet.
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
steps:
  - cluster: {project: acme-prod, location: us-east1, name: web, workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}
    then: 10m
    expect:
      records:
        acme-prod_us-east1_web: {scopes: {shop: Created}}
  - call:
      method: POST
      url: https://gkehub.googleapis.com/v1/projects/acme-fleet/locations/us-east1/memberships/web/bindings?membershipBindingId=by-hand-search
      body: {scope: projects/acme-fleet/locations/global/scopes/search}
    then: 1m
  - call: {method: DELETE, url: "https://container.googleapis.com/v1/projects/acme-prod/locations/us-east1/clusters/web"}
    then: 10m
    expect:
      records:
        acme-prod_us-east1_web: {state: Removed, fix: null}
      memberships: []
      bindings: []
