# A policy changes to {}, and the default has another version. One write gives the default with the running version.
projects:
- {id: acme, number: '100'}
hub:
  unhealthy: [typo]
given:
- feature:
    project: acme
    name: configmanagement
    fleetDefaultMemberConfig:
      configmanagement:
        version: 1.20.0
        configSync:
          git: {syncRepo: 'https://git.example/def', secretType: none}
- policy:
    id: p
    doc:
      mode: enforce
      match: {all: true}
      followDefaults: true
      features:
        configmanagement:
          version: 1.19.2
          configSync:
            git: {syncRepo: 'https://git.example/old', secretType: none}
steps:
- cluster: {project: acme, location: us-east1, name: web}
  then: 20m
- policy:
    id: p
    doc:
      mode: enforce
      match: {all: true}
      followDefaults: true
      features:
        configmanagement: {}
  then: 1h
expect:
  features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {configmanagement: {version: 1.19.2, configSync: {git: {syncRepo: 'https://git.example/def'}}}}}}]
