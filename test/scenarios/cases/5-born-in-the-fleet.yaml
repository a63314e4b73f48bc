# A cluster born in the fleet has a regional membership, while features are global. The
# path that the cluster reports is used, even where the policy would have chosen
# another.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme-fleet, name: servicemesh, fleetDefaultMemberConfig: {mesh: {management: MANAGEMENT_AUTOMATIC}}}
  - feature: {project: acme-fleet, name: policycontroller}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet, location: global, membershipId: "{project}-{name}"}
        features:
          servicemesh: {management: MANAGEMENT_AUTOMATIC}
          policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 120}}
steps:
  - cluster: {project: acme-prod, location: europe-west4-b, name: web, fleet: {project: acme-fleet}, workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}
expect:
  records:
    acme-prod_europe-west4-b_web:
      state: Enrolled
      membership: {name: projects/acme-fleet/locations/europe-west4/memberships/web, outcome: Adopted}
      features: {servicemesh: {outcome: CoveredByDefault}, policycontroller: {outcome: Applied}}
  features:
    - membershipSpecs:
        projects/100/locations/europe-west4/memberships/web:
          policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "120"}}
