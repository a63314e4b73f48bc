# A project that is restored within the day loses nothing. If it is shut down again, the day starts again.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme-fleet, name: servicemesh}
  - policy: {id: main, doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}, features: {servicemesh: {management: automatic}}}}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web, autopilot: {enabled: true}}
  - project: {id: acme-prod, state: DELETE_REQUESTED}
    then: 23h59m
    expect: {records: {acme-prod_europe-west4_web: {state: Skipped, reason: ProjectShutDown}}}
  - project: {id: acme-prod, state: ACTIVE}
    then: 15m
    expect: {records: {acme-prod_europe-west4_web: {state: Enrolled, features: {servicemesh: {outcome: Applied}}}}}
  - project: {id: acme-prod, state: DELETE_REQUESTED}
    then: 3h
expect:
  records:
    acme-prod_europe-west4_web: {state: Skipped, reason: ProjectShutDown}
  memberships: [{name: projects/acme-fleet/locations/europe-west4/memberships/web}]
