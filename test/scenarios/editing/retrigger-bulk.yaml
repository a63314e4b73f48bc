# A project, a policy and all each reach their own clusters, whose creation events were lost.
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
  - cluster: {project: acme-prod, location: europe-west4, name: pay}
    then: 0s
  - cluster: {project: acme-lab, location: europe-west4, name: lab}
    then: 0s
  - wait: 7m
    then: 0s
  - publish: {project: "300"}
    then: 3m
    expect:
      records: {acme-lab_europe-west4_lab: {state: Enrolled}, acme-prod_europe-west4_pay: null, acme-prod_europe-west4_web: null}
  - publish: {policy: pay}
    then: 3m
    expect:
      records: {acme-prod_europe-west4_pay: {state: Enrolled}, acme-prod_europe-west4_web: null}
  - publish: {all: true}
    then: 3m
    expect:
      records: {acme-prod_europe-west4_web: {state: Enrolled}}
