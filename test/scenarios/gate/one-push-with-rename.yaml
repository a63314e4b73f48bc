# One push edits a policy, deletes another and adds a third. No cluster gets half of it, not even one created meanwhile.
projects:
- {id: acme, number: '100'}
hub:
  unhealthy: [/new.*old-dir|old-dir.*/new|/old".*new-dir|new-dir.*/old"]
given:
- feature: {project: acme, name: configmanagement}
- cluster: {project: acme, location: us-east1, name: api}
- cluster: {project: acme, location: us-east1, name: web}
- cluster: {project: acme, location: us-east1, name: db}
- policy:
    id: base
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement:
          configSync:
            git: {syncRepo: 'https://git.example/old', secretType: none}
- policy:
    id: prod
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement:
          configSync:
            git: {policyDir: old-dir}
      priority: 5
steps:
- {wait: 20m, then: 0s}
- policy:
    id: base
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement:
          configSync:
            git: {syncRepo: 'https://git.example/new', secretType: none}
  then: 0s
- policy: {id: prod, doc: null}
  then: 0s
- policy:
    id: prod2
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement:
          configSync:
            git: {policyDir: new-dir}
      priority: 5
  then: 0s
- cluster: {project: acme, location: us-east1, name: new}
  then: 1h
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
            git: {policyDir: new-dir}
      projects/100/locations/us-east1/memberships/web:
        configmanagement:
          configSync:
            git: {policyDir: new-dir}
      projects/100/locations/us-east1/memberships/db:
        configmanagement:
          configSync:
            git: {policyDir: new-dir}
      projects/100/locations/us-east1/memberships/new:
        configmanagement:
          configSync:
            git: {policyDir: new-dir}
