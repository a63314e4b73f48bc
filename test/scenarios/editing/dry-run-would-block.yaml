# A dry run that would conflict with what is enforced says so in its status, and disturbs nothing.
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
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web}
    then: 15m
  - policy:
      id: trial
      doc: {mode: dryRun, match: {folders: ["42"]}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 30}}}}
    then: 5m
expect:
  records:
    acme-prod_europe-west4_web: {state: Enrolled}
  policyStatus:
    trial: {matchedClusters: 1, wouldChange: 0, wouldBlock: 1}
