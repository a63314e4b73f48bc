# Our spec follows the policy, and goes back to inheriting once the policy agrees with the default.
projects: [{id: acme, number: "100"}]
given:
  - feature: {project: acme, name: policycontroller, fleetDefaultMemberConfig: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "90", logDeniesEnabled: true}}}}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "120"}}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web, fleet: {project: acme}}
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {policycontroller: {outcome: Applied, reason: null}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120", logDeniesEnabled: true}}
              origin: {type: USER}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "150"}}}}}
    then: 1h
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {policycontroller: {outcome: Applied, reason: null}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "150", logDeniesEnabled: true}}
              origin: {type: USER}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "90"}}}}}
    then: 1h
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {policycontroller: {outcome: SyncedToDefault, reason: null}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "90", logDeniesEnabled: true}}
              origin: {type: FLEET}
