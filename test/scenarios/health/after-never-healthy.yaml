# Config Sync is not written while the mesh fails.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
hub: {unhealthy: [MANAGEMENT_AUTOMATIC]}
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
    then: 90m
    expect:
      records:
        acme-prod_us-east1_web: {reason: FeatureOrder, features: {servicemesh: {health: Error, healthOverdue: true}}}
      features: [{name: projects/acme-fleet/locations/global/features/configmanagement, membershipSpecs: null}, {}]
