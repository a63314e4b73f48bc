# A followed default gains a bad version and is put back. The version should come back.
projects:
- {id: acme, number: '100'}
hub:
  unhealthy: [1\.21\.0]
given:
- feature:
    project: acme
    name: configmanagement
    fleetDefaultMemberConfig:
      configmanagement:
        configSync:
          git: {syncRepo: 'https://git.example/config', secretType: none, policyDir: v1}
          enabled: true
- cluster: {project: acme, location: us-east1, name: api}
- cluster: {project: acme, location: us-east1, name: web}
- cluster: {project: acme, location: us-east1, name: db}
- policy:
    id: prod
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement: {}
      followDefaults: true
steps:
- {wait: 20m, then: 0s}
- feature:
    project: acme
    name: configmanagement
    fleetDefaultMemberConfig:
      configmanagement:
        configSync:
          git: {syncRepo: 'https://git.example/config', secretType: none, policyDir: v1}
          enabled: true
        version: 1.21.0
  then: 90m
- feature:
    project: acme
    name: configmanagement
    fleetDefaultMemberConfig:
      configmanagement:
        configSync:
          git: {syncRepo: 'https://git.example/config', secretType: none, policyDir: v1}
          enabled: true
  then: 3h
expect:
  features:
  - name: projects/acme/locations/global/features/configmanagement
    membershipSpecs:
      projects/100/locations/us-east1/memberships/api:
        configmanagement: {version: 1.22.2}
  policyStatus:
    prod:
      rollout: {state: Complete}
