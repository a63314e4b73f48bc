# More than a day after an edit, going back goes in waves.
projects:
- {id: acme, number: '100'}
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
            git: {syncRepo: 'https://git.example/config', secretType: none, policyDir: v2}
  then: 26h
- policy:
    id: prod
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement:
          configSync:
            git: {syncRepo: 'https://git.example/config', secretType: none, policyDir: v1}
  then: 8m
  expect:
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
              git: {policyDir: v2}
        projects/100/locations/us-east1/memberships/db:
          configmanagement:
            configSync:
              git: {policyDir: v2}
- {wait: 30m, then: 0s}
expect:
  harmed: 0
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
