# Someone else registers the cluster just before the function does, so the function's
# operation ends with code 6. Their membership is adopted.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - cluster: {project: acme-prod, location: europe-west4, name: web}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
steps:
  # The dry run leaves a cached list of memberships, which lacks the next one.
  - publish: {cluster: acme-prod/europe-west4/web, dryRun: true}
    then: 0s
  - events: drop
    then: 0s
  - call:
      method: POST
      url: https://gkehub.googleapis.com/v1/projects/acme-fleet/locations/europe-west4/memberships?membershipId=by-hand
      body:
        endpoint: {gkeCluster: {resourceLink: //container.googleapis.com/projects/acme-prod/locations/europe-west4/clusters/web}}
    then: 0s
  - events: deliver
    then: 0s
  - publish: acme-prod/europe-west4/web
expect:
  calls:
    - {method: POST, status: 200, body: {endpoint: {gkeCluster: {}}}}
  records:
    acme-prod_europe-west4_web:
      state: Enrolled
      membership: {name: projects/acme-fleet/locations/europe-west4/memberships/by-hand, outcome: Adopted}
  clusters:
    - fleet: {membership: //gkehub.googleapis.com/projects/acme-fleet/locations/europe-west4/memberships/by-hand}
