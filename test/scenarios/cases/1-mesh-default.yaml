# The fleet default already has what the policy wants, so no explicit spec is
# written. The test plays this file in every hub.inherit and hub.origin setting.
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
  - cluster: {project: acme-prod, location: europe-west4, name: web, workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}
expect:
  records:
    acme-prod_europe-west4_web:
      state: Enrolled
      policies: [prod]
      membership: {name: projects/acme-fleet/locations/europe-west4/memberships/web, outcome: Created}
      nextAttemptAt: null
  memberships:
    - authority: {issuer: "https://container.googleapis.com/v1/projects/acme-prod/locations/europe-west4/clusters/web"}
  features:
    - membershipSpecs:
        projects/100/locations/europe-west4/memberships/web: {mesh: {management: MANAGEMENT_AUTOMATIC}}
