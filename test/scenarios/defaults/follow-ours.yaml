# With followDefaults, our spec is rebuilt on the new default, keeping the policy's fields and those
# that others added.
projects: [{id: acme, number: "100"}]
given:
  - feature: {project: acme, name: policycontroller, fleetDefaultMemberConfig: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "90", logDeniesEnabled: true}}}}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, followDefaults: true, features: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "120"}}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web}
  - call:
      method: PATCH
      url: https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/web/features/policycontroller?allowMissing=true&updateMask=spec
      body: {spec: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120", logDeniesEnabled: true, constraintViolationLimit: "50"}}}}
    then: 1m
  - publish: acme/us-east1/web
  - feature: {project: acme, name: policycontroller, fleetDefaultMemberConfig: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, mutationEnabled: true}}}}
    then: 1h
  - publish: acme/us-east1/web
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {policycontroller: {outcome: Applied, reason: null}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120", constraintViolationLimit: "50", mutationEnabled: true, logDeniesEnabled: null}}
              origin: {type: USER}
