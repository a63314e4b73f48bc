# With ENROLLER_READ_ONLY an enforced policy is planned and recorded, and nothing is
# written.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}', ENROLLER_READ_ONLY: "true"}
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
        fleet: {project: acme-fleet, enableFeatures: true}
        features: {servicemesh: {management: MANAGEMENT_AUTOMATIC}}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web, workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}
  - publish: acme-prod/europe-west4/web
  - publish: {all: true}
expect:
  records:
    acme-prod_europe-west4_web: {state: Planned, policies: [prod], plan: [{resource: projects/acme-fleet/locations/europe-west4/memberships/web}, {feature: servicemesh}]}
  memberships: []
  features: []
