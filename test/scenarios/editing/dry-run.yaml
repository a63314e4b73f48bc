# A dry run records plans and counts, and writes nothing. A cluster that it stops matching loses its plan.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
  - {id: acme-lab, number: "300", parent: folders/43}
folders: {"42": organizations/1, "43": folders/42}
given:
  - feature: {project: acme-fleet, name: policycontroller}
  - cluster: {project: acme-prod, location: europe-west4, name: web}
  - cluster: {project: acme-prod, location: europe-west4, name: api}
  - cluster: {project: acme-lab, location: europe-west4, name: other}
steps:
  - policy:
      id: trial
      doc: {mode: dryRun, match: {projects: [acme-prod]}, fleet: {project: acme-fleet}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 30}}}}
    then: 5m
    expect:
      policyStatus: {trial: {mode: dryRun, matchedClusters: 2, wouldChange: 2}}
      records:
        acme-prod_europe-west4_web: {state: Planned, plan: [{}, {}]}
        acme-prod_europe-west4_api: {state: Planned, plan: [{}, {}]}
      memberships: []
  - policy:
      id: trial
      doc: {mode: dryRun, match: {names: [web]}, fleet: {project: acme-fleet}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 30}}}}
    then: 5m
    expect:
      policyStatus: {trial: {matchedClusters: 1, wouldChange: 1}}
      records: {acme-prod_europe-west4_api: {state: Skipped, plan: []}}
  - policy:
      id: trial
      doc: null
    then: 5m
    expect:
      records: {acme-prod_europe-west4_web: {state: Skipped, plan: []}}
      memberships: []
