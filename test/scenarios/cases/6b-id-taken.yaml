# Another cluster's membership has the ID, so the new cluster gets the hashed one.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - cluster: {project: acme-prod, location: europe-west4-a, name: web, fleet: {project: acme-fleet}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web}
expect:
  records:
    acme-prod_europe-west4_web: {state: Enrolled, membership: {outcome: Created}}
  memberships:
    - name: projects/acme-fleet/locations/europe-west4/memberships/web
      endpoint: {gkeCluster: {resourceLink: //container.googleapis.com/projects/acme-prod/locations/europe-west4-a/clusters/web}}
    - endpoint: {gkeCluster: {resourceLink: //container.googleapis.com/projects/acme-prod/locations/europe-west4/clusters/web}}
