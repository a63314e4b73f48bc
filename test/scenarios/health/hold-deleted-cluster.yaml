# A hold keeps a deleted cluster's membership too, until it runs out.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
steps:
  - cluster: {project: acme-prod, location: us-east1, name: web, workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}
    then: 10m
  - document: {path: holds/acme-prod_us-east1_web, doc: {for: 90m, reason: incident}}
    then: 0s
  - call: {method: DELETE, url: "https://container.googleapis.com/v1/projects/acme-prod/locations/us-east1/clusters/web"}
    then: 80m
    expect:
      records:
        acme-prod_us-east1_web: {reason: OnHold}
      memberships: [{name: projects/acme-fleet/locations/us-east1/memberships/web}]
  - wait: 15m
    then: 0s
    expect:
      records:
        acme-prod_us-east1_web: {state: Removed}
      memberships: []
