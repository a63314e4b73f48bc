# The member inherits what the policy wants, counting server defaults and an omitted false. Nothing
# is written.
projects: [{id: acme, number: "100"}]
given:
  - feature: {project: acme, name: policycontroller, fleetDefaultMemberConfig: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "90", logDeniesEnabled: true}}}}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: 90, constraintViolationLimit: 20, mutationEnabled: false}}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web, fleet: {project: acme}}
    expect:
      records: {acme_us-east1_web: {state: Enrolled, membership: {outcome: Adopted}, features: {policycontroller: {outcome: CoveredByDefault, reason: null}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "90", logDeniesEnabled: true}}
              origin: {type: FLEET}
