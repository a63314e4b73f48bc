# A feature that the policy drops is left running, and so it is when the policy is deleted.
projects: [{id: acme, number: "100"}]
given:
  - feature: {project: acme, name: policycontroller}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "120"}}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}}}
    then: 1h
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {policycontroller: {outcome: Unmanaged}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120"}}
  - policy: {id: all, doc: null}
    then: 1h
  - publish: acme/us-east1/web
    expect:
      records: {acme_us-east1_web: {state: Skipped, features: {policycontroller: {outcome: Unmanaged}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120"}}
