# During a halt one waiting cluster loses its spec and another drifts. Both get back what they had.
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
      onConflict: overwrite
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
      onConflict: overwrite
- call: {method: DELETE, url: 'https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/db/features/configmanagement'}
  then: 0s
- edit:
    membership: projects/acme/locations/us-east1/memberships/web
    feature: configmanagement
    set: {configSync.git.policyDir: mine}
  then: 90m
expect:
  harmed: 1
  policyStatus:
    prod:
      rollout: {state: Halted}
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
