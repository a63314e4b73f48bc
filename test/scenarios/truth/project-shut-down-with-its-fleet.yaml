# A fleet goes with its project, so there is no membership to free. A cluster elsewhere says what became of its fleet.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42", "projects/acme-fleet"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - cluster: {project: acme-fleet, location: europe-west4, name: own}
  - cluster: {project: acme-prod, location: europe-west4, name: web}
  - member: {project: acme-fleet, location: europe-west4, name: edge}
  - policy: {id: main, doc: {mode: enforce, match: {projects: [acme-fleet, acme-prod]}, fleet: {project: acme-fleet}}}
steps:
  - wait: 1h
  - project: {id: acme-fleet, state: DELETE_REQUESTED}
    then: 25h
    expect:
      records:
        acme-fleet_europe-west4_own: {state: Removed, reason: null, nextAttemptAt: null}
        member_acme-fleet_europe-west4_edge: {state: Removed, reason: null}
        acme-prod_europe-west4_web: {state: Blocked, reason: FleetShutDown}
  - project: {id: acme-fleet, state: ACTIVE}
    then: 2h
expect:
  records:
    acme-fleet_europe-west4_own: {state: Enrolled, membership: {outcome: Created}}
    member_acme-fleet_europe-west4_edge: {state: Enrolled}
    acme-prod_europe-west4_web: {state: Enrolled}
