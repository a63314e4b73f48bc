# {} asks for the fleet default: blocked while there is none, and synced once there is.
projects: [{id: acme, number: "100"}]
given:
  - feature: {project: acme, name: policycontroller}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {policycontroller: {}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web}
    expect:
      records: {acme_us-east1_web: {state: Blocked, features: {policycontroller: {outcome: Blocked, reason: NoFleetDefault}}}}
      features: [{name: projects/acme/locations/global/features/policycontroller, membershipSpecs: null}]
  - feature: {project: acme, name: policycontroller, fleetDefaultMemberConfig: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "90", logDeniesEnabled: true}}}}
    then: 1h
  - publish: acme/us-east1/web
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {policycontroller: {outcome: SyncedToDefault, reason: null}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "90", logDeniesEnabled: true}}
              origin: {type: FLEET}
