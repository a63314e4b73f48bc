# With long pauses, each half-typed text goes live, but only as a dry run.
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
      doc: {match: {folders: ["42"]}}
    then: 5m
    expect:
      policyStatus: {prod: {liveRevision: 1, mode: dryRun}}
      records: {acme-prod_europe-west4_web: {state: Planned}}
      memberships: []
  - policy:
      id: prod
      doc: {match: {folders: ["42"]}, fleet: {project: acme-fleet}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 12}}}}
    then: 5m
    expect:
      policyStatus: {prod: {liveRevision: 2, wouldChange: 1}}
      records: {acme-prod_europe-west4_web: {state: Planned}}
      memberships: []
  - policy:
      id: prod
      doc: {match: {folders: ["42"]}, fleet: {project: acme-fleet}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 120}}}}
    then: 5m
    expect:
      memberships: []
  - policy:
      id: prod
      doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 120}}}}
    then: 1h
    expect:
      policyStatus: {prod: {liveRevision: 4, mode: enforce}}
      records: {acme-prod_europe-west4_web: {state: Enrolled, plan: []}}
      features:
        - membershipSpecs:
            projects/100/locations/europe-west4/memberships/web: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "120"}}}
