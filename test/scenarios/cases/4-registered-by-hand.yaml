# A zonal cluster was registered by hand, in global, under another name and with no
# issuer. It is adopted by its link, though another cluster's membership bears its name,
# and the issuer is added in place.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - cluster: {project: acme-prod, location: europe-west4-a, name: web, workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}
  - cluster: {project: acme-prod, location: europe-west4, name: other}
  - call:
      method: POST
      url: https://gkehub.googleapis.com/v1/projects/acme-fleet/locations/global/memberships?membershipId=gke-hub-membership
      body:
        endpoint: {gkeCluster: {resourceLink: //container.googleapis.com/projects/acme-prod/zones/europe-west4-a/clusters/web}}
  - call:
      method: POST
      url: https://gkehub.googleapis.com/v1/projects/acme-fleet/locations/europe-west4/memberships?membershipId=web
      body:
        endpoint: {gkeCluster: {resourceLink: //container.googleapis.com/projects/acme-prod/locations/europe-west4/clusters/other}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {names: [web]}
        fleet: {project: acme-fleet, workloadIdentity: true}
steps:
  - publish: acme-prod/europe-west4-a/web
expect:
  records:
    acme-prod_europe-west4-a_web:
      state: Enrolled
      membership: {name: projects/acme-fleet/locations/global/memberships/gke-hub-membership, outcome: Adopted}
  memberships:
    - name: projects/acme-fleet/locations/global/memberships/gke-hub-membership
      authority: {issuer: "https://container.googleapis.com/v1/projects/acme-prod/locations/europe-west4-a/clusters/web"}
    - {name: projects/acme-fleet/locations/europe-west4/memberships/web, authority: null}
