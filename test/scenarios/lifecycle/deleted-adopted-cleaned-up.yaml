# Once a person deletes the membership that we left, the record no longer asks for it.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme-fleet, name: policycontroller}
  - cluster: {project: acme-prod, location: us-east1, name: web}
  - call:
      method: POST
      url: https://gkehub.googleapis.com/v1/projects/acme-fleet/locations/us-east1/memberships?membershipId=web
      body: {endpoint: {gkeCluster: {resourceLink: //container.googleapis.com/projects/acme-prod/locations/us-east1/clusters/web}}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120"}}}
steps:
  - wait: 20m
  - call: {method: DELETE, url: "https://container.googleapis.com/v1/projects/acme-prod/locations/us-east1/clusters/web"}
    then: 5m
  - call: {method: DELETE, url: "https://gkehub.googleapis.com/v1/projects/acme-fleet/locations/us-east1/memberships/web"}
    then: 2h
expect:
  records: {acme-prod_us-east1_web: {state: Removed, fix: null}}
