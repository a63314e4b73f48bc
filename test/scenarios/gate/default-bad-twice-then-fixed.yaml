# A followed default is mistyped twice and then fixed. One cluster is harmed, and all get the fix.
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
          git: {syncRepo: 'https://git.example/config', secretType: none, policyDir: typo}
          enabled: true
  then: 90m
- feature:
    project: acme
    name: configmanagement
    fleetDefaultMemberConfig:
      configmanagement:
        configSync:
          git: {syncRepo: 'https://git.example/config', secretType: none, policyDir: typo2}
          enabled: true
  then: 90m
  expect:
    features:
    - name: projects/acme/locations/global/features/configmanagement
      membershipSpecs:
        projects/100/locations/us-east1/memberships/api:
          configmanagement:
            configSync:
              git: {policyDir: typo2}
        projects/100/locations/us-east1/memberships/web:
          configmanagement:
            configSync:
              git: {policyDir: v1}
        projects/100/locations/us-east1/memberships/db:
          configmanagement:
            configSync:
              git: {policyDir: v1}
- feature:
    project: acme
    name: configmanagement
    fleetDefaultMemberConfig:
      configmanagement:
        configSync:
          git: {syncRepo: 'https://git.example/config', secretType: none, policyDir: v2}
          enabled: true
  then: 2h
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
            git: {policyDir: v2}
      projects/100/locations/us-east1/memberships/web:
        configmanagement:
          configSync:
            git: {policyDir: v2}
      projects/100/locations/us-east1/memberships/db:
        configmanagement:
          configSync:
            git: {policyDir: v2}
