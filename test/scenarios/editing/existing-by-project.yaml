# A cluster that has no record is found by its project id, well before the next sweep.
# Without ENROLLER_FLEETS, only the policy says where to look.
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
  - {id: acme-lab, number: "300", parent: folders/43}
folders: {"42": organizations/1, "43": folders/42}
given:
  - cluster: {project: acme-lab, location: europe-west4, name: web, resourceLabels: {env: lab}}
  - cluster: {project: acme-prod, location: europe-west4, name: other}
steps:
  - wait: 2m
    then: 0s
    expect:
      records: {acme-lab_europe-west4_web: null}
  - policy:
      id: lab
      doc: {mode: enforce, match: {projects: [acme-lab]}, fleet: {project: own}}
    then: 5m
    expect:
      policyStatus: {lab: {liveRevision: 1, matchedClusters: 1}}
  - wait: 1h
    expect:
      records: {acme-lab_europe-west4_web: {state: Enrolled, policies: [lab], membership: {outcome: Created}}}
