# The only cluster fails on an edit and is deleted. That revision was never healthy, so new clusters
# should get the one before it, and at most one of them try it.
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
- call: {method: DELETE, url: 'https://container.googleapis.com/v1/projects/acme/locations/us-east1/clusters/api'}
- cluster: {project: acme, location: us-east1, name: n, count: 3}
  then: 1h
expect: {harmed: 2}
