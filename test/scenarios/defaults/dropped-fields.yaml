# A field that the policy drops returns to the default's value, or is unset.
projects: [{id: acme, number: "100"}]
given:
  - feature: {project: acme, name: policycontroller, fleetDefaultMemberConfig: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "90", logDeniesEnabled: true}}}}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "120", mutationEnabled: true, constraintViolationLimit: "50"}}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {policycontroller: {policyControllerHubConfig: {constraintViolationLimit: "50"}}}}}
    then: 1h
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {policycontroller: {outcome: Applied, reason: null}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "90", logDeniesEnabled: true, constraintViolationLimit: "50", mutationEnabled: null}}
              origin: {type: USER}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {policycontroller: {}}}}
    then: 1h
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {policycontroller: {outcome: SyncedToDefault, reason: null}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "90", logDeniesEnabled: true}}
              origin: {type: FLEET}
