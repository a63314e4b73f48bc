# The new default has what the policy wants and more. Syncing would bring the rest too, so the
# policy is written over the live spec.
projects: [{id: acme, number: "100"}]
given:
  - feature: {project: acme, name: policycontroller, fleetDefaultMemberConfig: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "90", logDeniesEnabled: true}}}}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {policycontroller: {policyControllerHubConfig: {logDeniesEnabled: true}}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web, fleet: {project: acme}}
  - feature: {project: acme, name: policycontroller, fleetDefaultMemberConfig: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120", mutationEnabled: true}}}}
    then: 1h
  - publish: acme/us-east1/web
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "120"}}}}}
    then: 1h
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {policycontroller: {outcome: Applied, reason: DefaultChanged}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120", logDeniesEnabled: true, mutationEnabled: null}}
              origin: {type: USER}
