# In read-only mode, a membership of ours stays though its cluster is gone.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}', ENROLLER_READ_ONLY: "true"}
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
      body:
        labels: {fleet-enroller-cluster-id: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab3}
        endpoint: {gkeCluster: {resourceLink: //container.googleapis.com/projects/acme-prod/locations/us-east1/clusters/web}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120"}}}
steps:
  - wait: 20m
    then: 0s
  - call: {method: DELETE, url: "https://container.googleapis.com/v1/projects/acme-prod/locations/us-east1/clusters/web"}
    then: 2h
expect:
  records: {acme-prod_us-east1_web: {state: Removed, plan: [{resource: projects/acme-fleet/locations/us-east1/memberships/web}]}}
  memberships: [{name: projects/acme-fleet/locations/us-east1/memberships/web}]
