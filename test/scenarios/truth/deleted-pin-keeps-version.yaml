# A policy upgrades a member, and is deleted after three healthy hours. That is no rollback.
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
        version: 1.19.2
        configSync:
          git: {syncRepo: 'https://git.example/def', secretType: none}
- policy:
    id: p
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement: {}
steps:
- cluster: {project: acme, location: us-east1, name: web}
  then: 20m
- policy:
    id: v
    doc:
      mode: enforce
      match: {all: true}
      priority: 5
      features:
        configmanagement: {version: 1.20.0}
  then: 3h
- policy: {id: v, doc: null}
  then: 30m
expect:
  features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {configmanagement: {version: 1.20.0}}}}]
