# An edit or a deletion that is undone within the minute never goes live.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
  - {id: acme-lab, number: "300", parent: folders/43}
folders: {"42": organizations/1, "43": folders/42}
given:
  - feature: {project: acme-fleet, name: policycontroller}
  - policy:
      id: prod
      doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 120}}}}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web}
    then: 15m
  - policy:
      id: prod
      doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 1}}}}
    then: 50s
  - policy:
      id: prod
      doc: null
    then: 50s
  - policy:
      id: prod
      doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 120}}}}
    then: 1h
    expect:
      policyStatus: {prod: {valid: true, deleted: null, liveRevision: 1, goesLiveAt: null}}
      records: {acme-prod_europe-west4_web: {state: Enrolled}}
      features:
        - membershipSpecs:
            projects/100/locations/europe-west4/memberships/web: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "120"}}}
