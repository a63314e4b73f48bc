# A cluster gets an unrelated label after an edit. A rollback within the day should restore it, even while paused.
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
  then: 1h
- call:
    method: POST
    url: https://container.googleapis.com/v1/projects/acme/locations/us-east1/clusters/db:setResourceLabels
    body:
      resourceLabels: {x: y}
  then: 10m
- policy:
    id: prod
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement:
          configSync:
            git: {syncRepo: 'https://git.example/config', secretType: none, policyDir: v1}
      rollout: {paused: true}
  then: 1h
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
            git: {policyDir: v1}
      projects/100/locations/us-east1/memberships/db:
        configmanagement:
          configSync:
            git: {policyDir: v1}
