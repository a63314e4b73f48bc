# A typo completes behind a higher policy, which is then deleted. It stops at one cluster, and a new one is spared.
projects:
- {id: acme, number: '100'}
hub:
  unhealthy: [typo]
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
- policy:
    id: hi
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement:
          configSync:
            git: {syncRepo: 'https://git.example/config', secretType: none, policyDir: v1}
      priority: 5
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
- policy: {id: hi, doc: null}
- cluster: {project: acme, location: us-east1, name: new}
  then: 1h
expect:
  harmed: 1
  features:
  - name: projects/acme/locations/global/features/configmanagement
    membershipSpecs:
      projects/100/locations/us-east1/memberships/api:
        configmanagement:
          configSync:
            git: {policyDir: typo}
      projects/100/locations/us-east1/memberships/web:
        configmanagement:
          configSync:
            git: {policyDir: v1}
      projects/100/locations/us-east1/memberships/db:
        configmanagement:
          configSync:
            git: {policyDir: v1}
      projects/100/locations/us-east1/memberships/new:
        configmanagement:
          configSync:
            git: {policyDir: v1}
