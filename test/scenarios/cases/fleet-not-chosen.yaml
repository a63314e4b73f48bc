# A cluster is never moved, so with ENROLLER_FLEETS set it is not registered until a
# policy names its fleet.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web}
    expect:
      records:
        acme-prod_europe-west4_web: {state: Blocked, reason: FleetNotChosen}
      memberships: []
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: own}
expect:
  records:
    acme-prod_europe-west4_web:
      state: Enrolled
      membership: {name: projects/acme-prod/locations/europe-west4/memberships/web, outcome: Created}
