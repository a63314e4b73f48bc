# A dry run on enforced clusters only adds a plan, and counts those that it would change.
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
      id: api
      doc: {mode: enforce, priority: 5, match: {names: [api]}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 30}}}}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web}
    then: 7m
  - cluster: {project: acme-prod, location: europe-west4, name: api}
    then: 15m
  - policy:
      id: trial
      doc: {mode: dryRun, priority: 10, match: {folders: ["42"]}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 30}}}}
    then: 5m
    expect:
      policyStatus: {trial: {matchedClusters: 2, wouldChange: 1}}
      records:
        acme-prod_europe-west4_web: {state: Enrolled, plan: [{}]}
        acme-prod_europe-west4_api: {state: Enrolled, plan: []}
      features:
        - membershipSpecs:
            projects/100/locations/europe-west4/memberships/web: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "120"}}}
            projects/100/locations/europe-west4/memberships/api: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "30"}}}
  - cluster: {project: acme-prod, location: europe-west4, name: late}
    then: 1h
    expect:
      policyStatus: {trial: {matchedClusters: 3, wouldChange: 2}, broad: {matchedClusters: 3, wouldChange: 0}}
      records: {acme-prod_europe-west4_late: {state: Enrolled, plan: [{}]}}
      features:
        - membershipSpecs:
            projects/100/locations/europe-west4/memberships/web: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "120"}}}
            projects/100/locations/europe-west4/memberships/api: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "30"}}}
            projects/100/locations/europe-west4/memberships/late: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "120"}}}
  - policy:
      id: trial
      doc: null
    then: 5m
    expect:
      records: {acme-prod_europe-west4_web: {state: Enrolled, plan: []}, acme-prod_europe-west4_late: {state: Enrolled, plan: []}}
