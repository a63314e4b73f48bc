# While our request to enable a feature fails, a person creates it with a default. The
# default stays as it is, and the member gets it.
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
        fleet: {project: acme-fleet, enableFeatures: true}
        features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120"}}}
steps:
  - fault: {match: "POST .*/global/features", status: 503}
    then: 0s
  - cluster: {project: acme-prod, location: us-east1, name: web}
    then: 7m
    expect: {records: {acme-prod_us-east1_web: {state: Retrying}}, features: []}
  - feature: {project: acme-fleet, name: policycontroller, fleetDefaultMemberConfig: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120", logDeniesEnabled: true}}}}
    then: 10m
expect:
  records: {acme-prod_us-east1_web: {state: Enrolled, features: {policycontroller: {outcome: SyncedToDefault}}}}
  features: [{fleetDefaultMemberConfig: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120", logDeniesEnabled: true}}}, membershipSpecs: {projects/100/locations/us-east1/memberships/web: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120", logDeniesEnabled: true}}}}}]
