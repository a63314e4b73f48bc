# Typed slowly, a policy goes live as a dry run. A typo that comes with mode: enforce must still keep a new cluster from the broader policy.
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
  - policy:
      id: narrow
      doc: {priority: 10, match: {names: [pay]}}
    then: 5m
  - policy:
      id: narrow
      doc: {mode: enforce, priority: 10, match: {names: [pay]}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSecs: 30}}}}
    then: 5m
  - cluster: {project: acme-prod, location: europe-west4, name: pay}
    then: 15m
expect:
  records:
    acme-prod_europe-west4_pay: {state: Waiting, reason: PolicyInvalid}
  memberships: []
