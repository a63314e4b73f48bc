# A bad edit overrides an inherited default. Going back restores the default, with blank origins and late defaults.
projects:
- {id: acme, number: '100'}
hub:
  unhealthy: [typo]
  inherit: late
  origin: blank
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
            git: {syncRepo: 'https://git.example/config', secretType: none, policyDir: typo}
- policy:
    id: prod
    doc:
      mode: enforce
      match: {all: true}
  then: 1h
expect:
  harmed: 1
  policyStatus:
    prod:
      rollout: {state: Complete}
  features:
  - name: projects/acme/locations/global/features/configmanagement
    membershipSpecs:
      projects/100/locations/us-east1/memberships/api:
        configmanagement:
          configSync:
            git: {policyDir: v1}
      projects/100/locations/us-east1/memberships/web:
        configmanagement:
          configSync:
            git: {policyDir: v1}
      projects/100/locations/us-east1/memberships/db:
        configmanagement:
          configSync:
            git: {policyDir: v1}
