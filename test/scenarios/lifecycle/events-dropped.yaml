# With every event lost, the sweep enrolls the clusters of all projects within two hours,
# those in a nested folder and a new project too.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
  - {id: acme-lab, number: "300", parent: folders/42}
folders: {"42": organizations/1, "43": folders/42}
given:
  - feature: {project: acme-fleet, name: policycontroller}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120"}}}
steps:
  - events: drop
    then: 2m
  - project: {id: acme-new, number: "500", parent: folders/43}
    then: 0s
  - cluster: {project: acme-prod, location: us-east1, name: web}
    then: 0s
  - cluster: {project: acme-lab, location: europe-west4-a, name: lab, count: 2}
    then: 0s
  - cluster: {project: acme-new, location: us-east1, name: api}
    expect: {memberships: []}
  - wait: 88m
    then: 0s
expect:
  records:
    acme-prod_us-east1_web: {state: Enrolled, reason: null, fix: null, membership: {outcome: Created}, features: {policycontroller: {outcome: Applied}}}
    acme-lab_europe-west4-a_lab-001: {state: Enrolled, reason: null, fix: null, membership: {outcome: Created}, features: {policycontroller: {outcome: Applied}}}
    acme-lab_europe-west4-a_lab-002: {state: Enrolled, reason: null, fix: null, membership: {outcome: Created}, features: {policycontroller: {outcome: Applied}}}
    acme-new_us-east1_api: {state: Enrolled, reason: null, fix: null, membership: {outcome: Created}, features: {policycontroller: {outcome: Applied}}}
  history: {acme-prod_us-east1_web: [{trigger: sweep}]}
