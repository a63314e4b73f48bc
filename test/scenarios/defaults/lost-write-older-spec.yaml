# Another tool writes back an older spec of ours. That is a lost write, not a conflict.
projects: [{id: acme, number: "100"}]
given:
  - feature: {project: acme, name: policycontroller}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "120"}}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "150", logDeniesEnabled: true}}}}}
    then: 1h
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {policycontroller: {outcome: Applied, reason: null}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "150"}}
  - call:
      method: PATCH
      url: https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/web/features/policycontroller?allowMissing=true&updateMask=spec
      body: {spec: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120"}}}}
    then: 1m
  - publish: acme/us-east1/web
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {policycontroller: {outcome: Applied, reason: null}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "150", logDeniesEnabled: true}}
