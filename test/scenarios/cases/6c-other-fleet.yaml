# The cluster is in another fleet. It is never moved, however long it stays there.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme-fleet, name: servicemesh, fleetDefaultMemberConfig: {mesh: {management: MANAGEMENT_AUTOMATIC}}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features: {servicemesh: {management: MANAGEMENT_AUTOMATIC}}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web, fleet: {project: acme-prod}, workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}
    then: 6h
expect:
  records:
    acme-prod_europe-west4_web: {state: Blocked, reason: OtherFleet}
  memberships:
    - name: projects/acme-prod/locations/europe-west4/memberships/web
  features:
    - {name: projects/acme-fleet/locations/global/features/servicemesh, membershipSpecs: null}
