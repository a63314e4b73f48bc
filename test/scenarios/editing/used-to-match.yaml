# A policy stops matching one cluster, which returns to the broader policy.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
  - {id: acme-lab, number: "300", parent: folders/43}
folders: {"42": organizations/1, "43": folders/42}
given:
  - feature: {project: acme-fleet, name: policycontroller}
  - policy:
      id: broad
      doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 120}}}}
  - policy:
      id: narrow
      doc: {mode: enforce, priority: 10, match: {projects: [acme-lab]}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 30}}}}
steps:
  - cluster: {project: acme-lab, location: europe-west4, name: web}
    then: 15m
    expect:
      features:
        - membershipSpecs:
            projects/100/locations/europe-west4/memberships/web: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "30"}}}
  - policy:
      id: narrow
      doc: {mode: enforce, priority: 10, match: {projects: [acme-prod]}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 30}}}}
    then: 30m
    expect:
      policyStatus: {narrow: {liveRevision: 2, matchedClusters: 0}}
      records: {acme-lab_europe-west4_web: {state: Enrolled, revisions: {broad: 1, narrow: null}}}
      features:
        - membershipSpecs:
            projects/100/locations/europe-west4/memberships/web: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "120"}}}
