# With dryRun, each form of message records a plan and writes nothing, then or on a later tick.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
  - {id: acme-lab, number: "300", parent: folders/43}
folders: {"42": organizations/1, "43": folders/42}
given:
  - policy:
      id: prod
      doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}}
  - policy:
      id: pay
      doc: {mode: enforce, match: {names: [pay]}, fleet: {project: acme-fleet}}
steps:
  - events: drop
    then: 2m
  - cluster: {project: acme-prod, location: europe-west4, name: web}
    then: 0s
  - cluster: {project: acme-prod, location: europe-west4, name: api}
    then: 0s
  - cluster: {project: acme-prod, location: europe-west4, name: pay}
    then: 0s
  - cluster: {project: acme-lab, location: europe-west4, name: lab}
    then: 0s
  - wait: 7m
    then: 0s
  - publish: {cluster: acme-prod/europe-west4/api, dryRun: true}
    then: 5m
    expect:
      records: {acme-prod_europe-west4_api: {state: Planned, plan: [{}]}}
      memberships: []
  - publish: {project: acme-lab, dryRun: true}
    then: 5m
    expect:
      records: {acme-lab_europe-west4_lab: {state: Planned, plan: [{}]}}
      memberships: []
  - publish: {policy: pay, dryRun: true}
    then: 5m
    expect:
      records: {acme-prod_europe-west4_pay: {state: Planned, plan: [{}]}}
      memberships: []
  - publish: {all: true, dryRun: true}
    then: 5m
    expect:
      records: {acme-prod_europe-west4_web: {state: Planned, plan: [{}]}}
      memberships: []
  - publish: {project: acme-lab}
    then: 3m
    expect:
      records: {acme-lab_europe-west4_lab: {state: Enrolled, plan: []}, acme-prod_europe-west4_web: {state: Planned}}
