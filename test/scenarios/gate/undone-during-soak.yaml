# A person undoes the write during its soak. The rollout halts, and their repair stays.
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
  then: 6m
- edit:
    membership: projects/acme/locations/us-east1/memberships/api
    feature: configmanagement
    set: {configSync.git.policyDir: v1}
  then: 1h
expect:
  policyStatus:
    prod:
      rollout: {state: Halted}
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
  records:
    acme_us-east1_api: {reason: FeatureConflict}
