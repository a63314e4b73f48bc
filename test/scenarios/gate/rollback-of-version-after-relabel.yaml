# The failed cluster gets an unrelated label. The rollback should still bring back its version.
projects:
- {id: acme, number: '100'}
hub:
  unhealthy: [1\.21\.0]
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
            git: {syncRepo: 'https://git.example/config', secretType: none, policyDir: v1}
          version: 1.21.0
- call:
    method: POST
    url: https://container.googleapis.com/v1/projects/acme/locations/us-east1/clusters/api:setResourceLabels
    body:
      resourceLabels: {ticket: inc-1}
  then: 5m
- policy:
    id: prod
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement:
          configSync:
            git: {syncRepo: 'https://git.example/config', secretType: none, policyDir: v1}
  then: 2h
expect:
  features:
  - name: projects/acme/locations/global/features/configmanagement
    membershipSpecs:
      projects/100/locations/us-east1/memberships/api:
        configmanagement: {version: 1.22.2}
  policyStatus:
    prod:
      rollout: {state: Complete}
