# Creating a feature affects the whole fleet, so it waits for enableFeatures.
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
        features:
          policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 120}}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web}
    expect:
      records:
        acme-prod_europe-west4_web: {state: Blocked, reason: FeatureNotEnabled, membership: {outcome: Created}}
      features: []
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet, enableFeatures: true}
        features:
          policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 120}}
expect:
  records:
    acme-prod_europe-west4_web: {state: Enrolled, features: {policycontroller: {outcome: Applied}}}
  features:
    - name: projects/acme-fleet/locations/global/features/policycontroller
      fleetDefaultMemberConfig: null
      membershipSpecs:
        projects/100/locations/europe-west4/memberships/web:
          policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "120"}}
