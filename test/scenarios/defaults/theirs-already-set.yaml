# Someone else's spec has what the policy wants, so it is left as it is.
projects: [{id: acme, number: "100"}]
given:
  - feature: {project: acme, name: policycontroller, fleetDefaultMemberConfig: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "90", logDeniesEnabled: true}}}}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web, fleet: {project: acme}}
  - call:
      method: PATCH
      url: https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/web/features/policycontroller?allowMissing=true&updateMask=spec
      body: {spec: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120", mutationEnabled: true}}}}
    then: 1m
  - publish: acme/us-east1/web
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "120"}}}}}
    then: 1h
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {policycontroller: {outcome: AlreadySet, reason: null}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120", mutationEnabled: true, logDeniesEnabled: null}}
              origin: {type: USER}
