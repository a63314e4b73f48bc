# A bad version is set, then dropped in an edit of the directory, and then both are rolled back.
# The version should come back.
projects:
- {id: acme, number: '100'}
hub:
  unhealthy: [1\.21\.0]
given:
- feature: {project: acme, name: configmanagement}
- cluster: {project: acme, location: us-east1, name: api}
- cluster: {project: acme, location: us-east1, name: web}
- cluster: {project: acme, location: us-east1, name: db}
- policy:
    id: prod
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement:
          configSync:
            git: {syncRepo: 'https://git.example/config', secretType: none, policyDir: v1}
steps:
- {wait: 20m, then: 0s}
- policy:
    id: prod
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement:
          configSync:
            git: {syncRepo: 'https://git.example/config', secretType: none, policyDir: v1}
          version: 1.21.0
- policy:
    id: prod
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement:
          configSync:
            git: {syncRepo: 'https://git.example/config', secretType: none, policyDir: v2}
- policy:
    id: prod
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement:
          configSync:
            git: {syncRepo: 'https://git.example/config', secretType: none, policyDir: v1}
  then: 2h
expect:
  features:
  - name: projects/acme/locations/global/features/configmanagement
    membershipSpecs:
      projects/100/locations/us-east1/memberships/api:
        configmanagement: {version: 1.22.2}
  policyStatus:
    prod:
      rollout: {state: Complete}
