# A policy is typed one field at a time, with mode last. Nothing is written until it
# is complete and has been left alone for a minute.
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
  - policy:
      id: prod
      doc: {}
    then: 20s
    expect:
      policyStatus: {prod: {valid: false, errors: [{field: match}], liveRevision: null}}
      memberships: []
  - policy:
      id: prod
      doc: {match: {folders: ["42"]}}
    then: 40s
    expect:
      policyStatus: {prod: {valid: true, errors: [], liveRevision: null}}
      memberships: []
  - policy:
      id: prod
      doc: {match: {folders: ["42"]}, fleet: {project: acme-fleet}}
    then: 50s
    expect:
      policyStatus: {prod: {liveRevision: null}}
      memberships: []
  - policy:
      id: prod
      doc: {match: {folders: ["42"]}, fleet: {project: acme-fleet}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 12}}}}
    then: 50s
    expect:
      policyStatus: {prod: {liveRevision: null}}
      memberships: []
  - policy:
      id: prod
      doc: {match: {folders: ["42"]}, fleet: {project: acme-fleet}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 120}}}}
    then: 50s
    expect:
      policyStatus: {prod: {liveRevision: null}}
      memberships: []
  - policy:
      id: prod
      doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 120}}}}
    then: 59s
    expect:
      policyStatus: {prod: {valid: true, liveRevision: null}}
      memberships: []
  - wait: 1h
    expect:
      policyStatus: {prod: {liveRevision: 1, mode: enforce, matchedClusters: 1}}
      records: {acme-prod_europe-west4_web: {state: Enrolled, policies: [prod]}}
      features:
        - membershipSpecs:
            projects/100/locations/europe-west4/memberships/web: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "120"}}}
