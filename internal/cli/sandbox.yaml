# The world that "enroller sandbox" serves when it is given no file.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature:
      project: acme-fleet
      name: servicemesh
      fleetDefaultMemberConfig: {mesh: {management: MANAGEMENT_AUTOMATIC}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features:
          servicemesh: {management: MANAGEMENT_AUTOMATIC}
  - cluster:
      project: acme-prod
      location: europe-west4
      name: web
      resourceLabels: {env: prod}
      workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}
