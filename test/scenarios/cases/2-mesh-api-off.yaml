# With the mesh API off the cluster is Blocked and the fix is the command to run. It
# heals by itself once the API is on. The policy names the feature by its full resource
# name.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1, disabledServices: [mesh.googleapis.com]}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet, enableFeatures: true}
        features:
          projects/acme-fleet/locations/global/features/servicemesh: {management: MANAGEMENT_AUTOMATIC}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web, workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}
    expect:
      records:
        acme-prod_europe-west4_web:
          state: Blocked
          reason: ServiceDisabled
          fix: gcloud services enable mesh.googleapis.com --project acme-fleet
          membership: {outcome: Created}
  - project: {id: acme-fleet, number: "100", parent: organizations/1, disabledServices: []}
    then: 2h
expect:
  records:
    acme-prod_europe-west4_web: {state: Enrolled, reason: null, fix: null, features: {servicemesh: {outcome: Applied}}}
  features:
    - membershipSpecs:
        projects/100/locations/europe-west4/memberships/web: {mesh: {management: MANAGEMENT_AUTOMATIC}}
