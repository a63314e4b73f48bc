# A membership is kept in its cluster's region, or globally. No other is asked for, and one that exists stays where it is.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - cluster: {project: acme-prod, location: us-east1, name: old, fleet: {project: acme-fleet}}
  - policy: {id: main, doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet, location: europe-west4}}}
steps:
  - cluster: {project: acme-prod, location: europe-west4-a, name: near}
    then: 0s
  - cluster: {project: acme-prod, location: us-east1-b, name: far}
    expect:
      records:
        acme-prod_europe-west4-a_near: {state: Enrolled}
        acme-prod_us-east1_old: {state: Enrolled, membership: {outcome: Adopted}}
        acme-prod_us-east1-b_far:
          state: Blocked
          reason: FleetLocationMismatch
          message: Policy main sets fleet.location to europe-west4, but a membership must be global or in its cluster's region, us-east1.
          fix: In policy main, remove fleet.location or set it to global; or narrow the match to clusters in europe-west4.
  - policy: {id: main, doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet, location: global}}}
    then: 1h
expect:
  records:
    acme-prod_us-east1-b_far: {state: Enrolled, membership: {name: projects/acme-fleet/locations/global/memberships/far}}
