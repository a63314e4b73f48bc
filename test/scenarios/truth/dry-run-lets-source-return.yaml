# A dry run names only the running version, so it does not hold up another policy that turns Config Sync on again.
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
    id: base
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement:
          configSync: {enabled: false}
- policy:
    id: pin
    doc:
      mode: enforce
      match: {all: true}
      priority: 5
      features:
        configmanagement: {version: 1.19.2}
steps:
- cluster: {project: acme, location: us-east1, name: web}
  then: 20m
- policy:
    id: pin
    doc:
      mode: dryRun
      match: {all: true}
      priority: 5
      features:
        configmanagement: {version: 1.19.2}
  then: 30m
- policy:
    id: base
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement: {version: 1.19.2}
  then: 2h
expect:
  features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/def'}}}}}}]
