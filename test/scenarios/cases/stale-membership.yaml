# Someone's membership outlives its cluster, and a new cluster takes the name. The
# function neither adopts nor deletes it, and goes on once a person has.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - cluster: {project: acme-prod, location: europe-west4, name: web}
  - call:
      method: POST
      url: https://gkehub.googleapis.com/v1/projects/acme-fleet/locations/europe-west4/memberships?membershipId=web
      body:
        endpoint: {gkeCluster: {resourceLink: //container.googleapis.com/projects/acme-prod/locations/europe-west4/clusters/web}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
steps:
  - call: {method: DELETE, url: "https://container.googleapis.com/v1/projects/acme-prod/locations/europe-west4/clusters/web"}
  - cluster: {project: acme-prod, location: europe-west4, name: web}
    expect:
      records:
        acme-prod_europe-west4_web:
          state: Blocked
          reason: StaleMembership
          fix: gcloud container fleet memberships delete web --location europe-west4 --project acme-fleet
      memberships: [{name: projects/acme-fleet/locations/europe-west4/memberships/web, labels: null}]
  - call: {method: DELETE, url: "https://gkehub.googleapis.com/v1/projects/acme-fleet/locations/europe-west4/memberships/web"}
    then: 2h
expect:
  records:
    acme-prod_europe-west4_web: {state: Enrolled, membership: {name: projects/acme-fleet/locations/europe-west4/memberships/web, outcome: Created}}
