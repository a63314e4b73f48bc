# A binding that exists is adopted, whatever its id, and not doubled.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - call: {method: POST, url: "https://gkehub.googleapis.com/v1/projects/acme-fleet/locations/global/scopes?scopeId=shop", body: {}}
  - cluster: {project: acme-prod, location: us-east1, name: web, workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}
  - call:
      method: POST
      url: https://gkehub.googleapis.com/v1/projects/acme-fleet/locations/us-east1/memberships?membershipId=web
      body: {endpoint: {gkeCluster: {resourceLink: //container.googleapis.com/projects/acme-prod/locations/us-east1/clusters/web}}}
  - call:
      method: POST
      url: https://gkehub.googleapis.com/v1/projects/acme-fleet/locations/us-east1/memberships/web/bindings?membershipBindingId=by-hand-shop
      body: {scope: projects/acme-fleet/locations/global/scopes/shop}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet, scopes: [shop]}
steps:
  - wait: 10m
    then: 0s
    expect:
      records:
        acme-prod_us-east1_web: {state: Enrolled, scopes: {shop: Adopted}}
      bindings: [{scope: projects/acme-fleet/locations/global/scopes/shop}]
