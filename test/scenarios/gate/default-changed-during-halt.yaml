# A followed default changes during a halt. It reaches the healthy clusters only after the rollback.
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
- policy:
    id: prod
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement:
          configSync:
            git: {syncRepo: 'https://git.example/config', secretType: none, policyDir: typo}
      followDefaults: true
- feature:
    project: acme
    name: configmanagement
    fleetDefaultMemberConfig:
      configmanagement:
        configSync:
          git: {syncRepo: 'https://git.example/config', secretType: none, policyDir: v1, syncBranch: b2}
          enabled: true
  then: 2h
  expect:
    policyStatus:
      prod:
        rollout: {state: Halted}
    features:
    - name: projects/acme/locations/global/features/configmanagement
      membershipSpecs:
        projects/100/locations/us-east1/memberships/web:
          configmanagement:
            configSync:
              git: {syncBranch: null}
- policy:
    id: prod
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement: {}
      followDefaults: true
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
            git: {policyDir: v1, syncBranch: b2}
      projects/100/locations/us-east1/memberships/web:
        configmanagement:
          configSync:
            git: {policyDir: v1, syncBranch: b2}
      projects/100/locations/us-east1/memberships/db:
        configmanagement:
          configSync:
            git: {policyDir: v1, syncBranch: b2}
