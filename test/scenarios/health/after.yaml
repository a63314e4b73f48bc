# Config Sync is written only once the mesh is healthy.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme-fleet, name: configmanagement}
  - feature: {project: acme-fleet, name: servicemesh}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        after: {configmanagement: servicemesh}
        features:
          servicemesh: {management: MANAGEMENT_AUTOMATIC}
          configmanagement: {configSync: {git: {syncRepo: "https://git.example/acme/config", secretType: none, policyDir: prod}}}
steps:
  - cluster: {project: acme-prod, location: us-east1, name: web, workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}
    then: 7m30s
    expect:
      records:
        acme-prod_us-east1_web: {reason: FeatureOrder, features: {servicemesh: {health: Pending}, configmanagement: {outcome: Pending}}}
      features: [{name: projects/acme-fleet/locations/global/features/configmanagement, membershipSpecs: null}, {}]
  - wait: 8m
    then: 0s
    expect:
      records:
        acme-prod_us-east1_web: {state: Enrolled, warnings: null, features: {servicemesh: {health: Healthy}, configmanagement: {outcome: Applied, health: Healthy}}}
