# In a fresh project the first mesh write's operation fails with code 13, and the read
# after the second is stale. Nobody has to help. The feature is given by its full
# resource name.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
hub: {staleReads: 1}
given:
  - feature: {name: projects/acme-fleet/locations/global/features/servicemesh}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features: {servicemesh: {management: MANAGEMENT_AUTOMATIC}}
steps:
  - fault: {match: "(PATCH|POST) .*servicemesh", times: 1, operationCode: 13}
    then: 0s
  - cluster: {project: acme-prod, location: europe-west4, name: web, workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}
expect:
  records:
    acme-prod_europe-west4_web: {state: Enrolled, reason: null, features: {servicemesh: {outcome: Applied}}}
  calls:
    - {method: PATCH, body: {spec: {servicemesh: {management: MANAGEMENT_AUTOMATIC}}}}
    - {method: PATCH, body: {spec: {servicemesh: {management: MANAGEMENT_AUTOMATIC}}}}
  features:
    - membershipSpecs:
        projects/100/locations/europe-west4/memberships/web: {mesh: {management: MANAGEMENT_AUTOMATIC}}
