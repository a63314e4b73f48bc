# A bundle is installed by an empty map, which must survive merging. It goes when the policy drops
# it.
projects: [{id: acme, number: "100"}]
given:
  - feature: {project: acme, name: policycontroller, fleetDefaultMemberConfig: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, policyContent: {bundles: {pss-baseline-v2022: {}}}}}}}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {policycontroller: {policyControllerHubConfig: {policyContent: {bundles: {cis-k8s-v1.5.1: {}}}}}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web, fleet: {project: acme}}
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {policycontroller: {outcome: Applied, reason: null}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, policyContent: {bundles: {pss-baseline-v2022: {}, cis-k8s-v1.5.1: {}}}}}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {policycontroller: {policyControllerHubConfig: {logDeniesEnabled: true}}}}}
    then: 1h
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {policycontroller: {outcome: Applied, reason: null}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, logDeniesEnabled: true, policyContent: {bundles: {pss-baseline-v2022: {}, cis-k8s-v1.5.1: null}}}}
