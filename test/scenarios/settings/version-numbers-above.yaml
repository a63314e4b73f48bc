# gke.10 is above gke.6, though it sorts lower as text.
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
        fleet: {project: acme-fleet}
        cluster: {minMasterVersion: "1.10.7-gke.6"}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web, initialClusterVersion: 1.10.7-gke.10}
    expect:
      records: {acme-prod_europe-west4_web: {state: Enrolled, reason: null, membership: {outcome: Created}}}
      memberships: [{name: projects/acme-fleet/locations/europe-west4/memberships/web}]
