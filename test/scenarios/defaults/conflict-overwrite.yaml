# Someone changes a field of ours. That is reported until the policy says to overwrite, and their
# other fields stay.
projects: [{id: acme, number: "100"}]
given:
  - feature: {project: acme, name: policycontroller}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "120"}}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web}
  - call:
      method: PATCH
      url: https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/web/features/policycontroller?allowMissing=true&updateMask=spec
      body: {spec: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "30", mutationEnabled: true}}}}
    then: 1m
  - publish: acme/us-east1/web
    expect:
      records: {acme_us-east1_web: {state: Blocked, reason: FeatureConflict, features: {policycontroller: {outcome: Conflict, reason: FeatureConflict, fields: [policyControllerHubConfig.auditIntervalSeconds]}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "30"}}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, onConflict: overwrite, features: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "120"}}}}}
    then: 1h
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {policycontroller: {outcome: Applied, reason: null}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120", mutationEnabled: true}}
