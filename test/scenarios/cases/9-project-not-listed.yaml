# The right labels do not let a cluster in from a project that ENROLLER_FLEETS does not
# list, by its event, a re-trigger or a sweep.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
  - {id: acme-lab, number: "300", parent: organizations/1}
folders: {"42": organizations/1}
given:
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {labels: {env: prod}}
        fleet: {project: acme-fleet}
steps:
  - cluster: {project: acme-lab, location: us-east1, name: scratch, resourceLabels: {env: prod}}
  - publish: acme-lab/us-east1/scratch
  - publish: {project: acme-lab}
expect:
  records:
    acme-lab_us-east1_scratch: {state: Blocked, reason: FleetNotAllowed, membership: null}
  memberships: []
