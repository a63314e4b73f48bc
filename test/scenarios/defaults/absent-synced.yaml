# The default has what the policy wants but has not reached the member, so the member is synced to
# it. A second run keeps the outcomes.
projects: [{id: acme, number: "100"}]
given:
  - feature: {project: acme, name: servicemesh, fleetDefaultMemberConfig: {mesh: {management: MANAGEMENT_AUTOMATIC}}}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {servicemesh: {management: MANAGEMENT_AUTOMATIC}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web, workloadIdentityConfig: {workloadPool: acme.svc.id.goog}}
    expect:
      records: {acme_us-east1_web: {state: Enrolled, membership: {outcome: Created}, features: {servicemesh: {outcome: SyncedToDefault, reason: null}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              mesh: {management: MANAGEMENT_AUTOMATIC}
              origin: {type: FLEET}
  - publish: acme/us-east1/web
    expect:
      records: {acme_us-east1_web: {state: Enrolled, membership: {outcome: Created}, features: {servicemesh: {outcome: SyncedToDefault, reason: null}}}}
