# After a dry-run re-trigger during a halt, the clusters that wait should still show revision 1.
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
- publish: {all: true, dryRun: true}
  then: 2h
expect:
  records:
    acme_us-east1_db:
      reason: RolloutPending
      revisions: {prod: 1}
