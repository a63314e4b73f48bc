# Two policies of equal priority disagree on one feature's field. Neither value is
# written and the other feature goes ahead, until one policy gets a higher priority.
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
        fleet: {project: acme-fleet}
        features:
          servicemesh: {management: MANAGEMENT_AUTOMATIC}
          policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 120}}
  - policy:
      id: audit
      doc:
        mode: enforce
        match: {folders: ["42"]}
        features:
          policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 30}}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web, workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}
    expect:
      records:
        acme-prod_europe-west4_web:
          state: Blocked
          reason: PolicyConflict
          policies: [audit, prod]
          features: {policycontroller: {reason: PolicyConflict}, servicemesh: {outcome: SyncedToDefault}}
      features:
        - {name: projects/acme-fleet/locations/global/features/policycontroller, membershipSpecs: null}
  - policy:
      id: audit
      doc:
        mode: enforce
        match: {folders: ["42"]}
        priority: 10
        features:
          policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 30}}
expect:
  records:
    acme-prod_europe-west4_web: {state: Enrolled, features: {policycontroller: {outcome: Applied}}}
  features:
    - membershipSpecs:
        projects/100/locations/europe-west4/memberships/web:
          policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "30"}}
