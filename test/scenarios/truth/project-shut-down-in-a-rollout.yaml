# A rollout does not wait for a cluster whose project is shut down. Once restored, the cluster gets the change too.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-dev, number: "150", parent: folders/42}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme-fleet, name: servicemesh}
  - policy: {id: main, doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet, workloadIdentity: true}}}
steps:
  - cluster: {project: acme-dev, location: us-east1, name: dev, autopilot: {enabled: true}}
    then: 0s
  - cluster: {project: acme-prod, location: us-east1, name: web, autopilot: {enabled: true}}
  - project: {id: acme-dev, state: DELETE_REQUESTED}
    then: 0s
  - policy: {id: main, doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet, workloadIdentity: true}, features: {servicemesh: {management: automatic}}}}
    then: 2h
    expect:
      records:
        acme-dev_us-east1_dev: {state: Skipped, reason: ProjectShutDown, features: null}
        acme-prod_us-east1_web: {state: Enrolled, features: {servicemesh: {outcome: Applied}}}
      policyStatus: {main: {rollout: {state: Complete}}}
  - project: {id: acme-dev, state: ACTIVE}
    then: 1h
expect:
  records:
    acme-dev_us-east1_dev: {state: Enrolled, reason: null, features: {servicemesh: {outcome: Applied}}}
