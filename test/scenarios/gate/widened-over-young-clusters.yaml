# One edit widens the match and mistypes the directory. Four clusters, two hours old, that the policy
# did not match when they were created should wait for a place: one cluster is harmed.
projects:
- {id: acme, number: '100'}
hub:
  unhealthy: [typo]
given:
- feature: {project: acme, name: configmanagement}
- cluster: {project: acme, location: us-east1, name: api}
- policy:
    id: prod
    doc:
      mode: enforce
      match:
        names: [api]
      features:
        configmanagement:
          configSync:
            git: {syncRepo: 'https://git.example/config', secretType: none, policyDir: v1}
steps:
- {wait: 20m, then: 0s}
- cluster: {project: acme, location: us-east1, name: n, count: 4}
  then: 2h
- policy:
    id: prod
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement:
          configSync:
            git: {syncRepo: 'https://git.example/config', secretType: none, policyDir: typo}
  then: 1h
expect: {harmed: 1}
