# A policy asks for a default that the fleet lacks. Once there is one, the member gets its source.
projects:
- {id: acme, number: '100'}
hub:
  unhealthy: [typo]
given:
- feature: {project: acme, name: configmanagement}
- policy:
    id: p
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement:
          version: 1.19.2
          configSync: {preventDrift: true}
steps:
- cluster: {project: acme, location: us-east1, name: web}
  then: 20m
- policy:
    id: p
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement: {}
  then: 30m
- feature:
    project: acme
    name: configmanagement
    fleetDefaultMemberConfig:
      configmanagement:
        version: 1.20.0
        configSync:
          git: {syncRepo: 'https://git.example/def', secretType: none}
  then: 2h
expect:
  features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/def'}}}}}}]
