# The events for a new policy, an edit and a deletion are all lost. The hourly check notices each.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
  - {id: acme-lab, number: "300", parent: folders/43}
folders: {"42": organizations/1, "43": folders/42}
given:
  - feature: {project: acme-fleet, name: policycontroller}
  - cluster: {project: acme-prod, location: europe-west4, name: web}
steps:
  - events: drop
    then: 5m
  - policy:
      id: prod
      doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 120}}}}
    then: 30m
    expect:
      policyStatus: {prod: null}
      memberships: []
  - wait: 1h
    expect:
      policyStatus: {prod: {valid: true, liveRevision: 1}}
      features:
        - membershipSpecs:
            projects/100/locations/europe-west4/memberships/web: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "120"}}}
  - policy:
      id: prod
      doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 30}}}}
    then: 2h
    expect:
      policyStatus: {prod: {liveRevision: 2}}
      features:
        - membershipSpecs:
            projects/100/locations/europe-west4/memberships/web: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "30"}}}
  - policy:
      id: prod
      doc: null
    then: 2h
    expect:
      policyStatus: {prod: {deleted: true}}
      records: {acme-prod_europe-west4_web: {state: Skipped, reason: NoMatchingPolicy}}
      features:
        - membershipSpecs:
            projects/100/locations/europe-west4/memberships/web: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "30"}}}
