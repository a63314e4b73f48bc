# A membership that we adopt does not get the default of a feature that no policy names.
projects: [{id: acme, number: "100"}]
given:
  - cluster: {project: acme, location: us-east1, name: web, fleet: {project: acme}}
  - feature: {project: acme, name: policycontroller, fleetDefaultMemberConfig: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "90", logDeniesEnabled: true}}}}
steps:
  - policy: {id: all, doc: {mode: enforce, match: {all: true}}}
    then: 1h
  - publish: acme/us-east1/web
    expect:
      records: {acme_us-east1_web: {state: Enrolled, membership: {outcome: Adopted}, features: null}}
      features: [{name: projects/acme/locations/global/features/policycontroller, membershipSpecs: null}]
