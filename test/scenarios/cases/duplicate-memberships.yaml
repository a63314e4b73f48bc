# Two memberships have the cluster's link while Hub creates them. The function picks
# neither, and adopts the one that remains.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
timing: {membership: 10m}
given:
  - cluster: {project: acme-prod, location: europe-west4, name: web}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
steps:
  - call:
      method: POST
      url: https://gkehub.googleapis.com/v1/projects/acme-fleet/locations/europe-west4/memberships?membershipId=first
      body:
        endpoint: {gkeCluster: {resourceLink: //container.googleapis.com/projects/acme-prod/locations/europe-west4/clusters/web}}
    then: 0s
  - call:
      method: POST
      url: https://gkehub.googleapis.com/v1/projects/acme-fleet/locations/global/memberships?membershipId=second
      body:
        endpoint: {gkeCluster: {resourceLink: //container.googleapis.com/projects/acme-prod/locations/europe-west4/clusters/web}}
    then: 0s
  - publish: acme-prod/europe-west4/web
    then: 5m
    expect:
      records:
        acme-prod_europe-west4_web: {state: Blocked, reason: DuplicateMembership, membership: null}
  - wait: 2h
expect:
  records:
    acme-prod_europe-west4_web:
      state: Enrolled
      membership: {name: projects/acme-fleet/locations/europe-west4/memberships/first, outcome: Adopted}
