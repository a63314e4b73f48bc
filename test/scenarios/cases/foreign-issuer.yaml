# The membership trusts an issuer that is not the cluster's. It is not replaced, and the
# mesh is not set up on it.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme-fleet, name: servicemesh, fleetDefaultMemberConfig: {mesh: {management: MANAGEMENT_AUTOMATIC}}}
  - cluster: {project: acme-prod, location: europe-west4, name: web, workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}
  - call:
      method: POST
      url: https://gkehub.googleapis.com/v1/projects/acme-fleet/locations/europe-west4/memberships?membershipId=web
      body:
        endpoint: {gkeCluster: {resourceLink: //container.googleapis.com/projects/acme-prod/locations/europe-west4/clusters/web}}
        authority: {issuer: "https://issuer.example/other"}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features: {servicemesh: {management: MANAGEMENT_AUTOMATIC}}
steps:
  - publish: acme-prod/europe-west4/web
expect:
  records:
    acme-prod_europe-west4_web: {state: Blocked, reason: IssuerMismatch}
  memberships:
    - authority: {issuer: "https://issuer.example/other"}
  features:
    - membershipSpecs: null
