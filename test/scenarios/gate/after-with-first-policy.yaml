# A first policy has Config Sync wait for the mesh. Its mistyped directory still stops at one cluster.
projects:
- {id: acme, number: '100'}
hub:
  unhealthy: [typo]
given:
- feature: {project: acme, name: configmanagement}
- feature: {project: acme, name: servicemesh}
- cluster:
    project: acme
    location: us-east1
    name: api
    workloadIdentityConfig: {workloadPool: acme.svc.id.goog}
- cluster:
    project: acme
    location: us-east1
    name: web
    workloadIdentityConfig: {workloadPool: acme.svc.id.goog}
- cluster:
    project: acme
    location: us-east1
    name: db
    workloadIdentityConfig: {workloadPool: acme.svc.id.goog}
steps:
- {wait: 20m, then: 0s}
- policy:
    id: prod
    doc:
      mode: enforce
      match: {all: true}
      features:
        servicemesh: {management: MANAGEMENT_AUTOMATIC}
        configmanagement:
          configSync:
            git: {syncRepo: 'https://git.example/config', secretType: none, policyDir: typo}
      after: {configmanagement: servicemesh}
  then: 2h
expect:
  harmed: 1
  policyStatus:
    prod:
      rollout: {state: Halted}
