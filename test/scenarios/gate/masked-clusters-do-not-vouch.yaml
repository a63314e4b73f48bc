# A typo completes behind a higher policy, and then fails on a cluster that leaves that policy.
# The clusters that are still masked say nothing for it, so a new cluster is spared.
projects:
- {id: acme, number: '100'}
hub:
  unhealthy: [typo]
given:
- feature: {project: acme, name: configmanagement}
- cluster: {project: acme, location: us-east1, name: api, resourceLabels: {pinned: 'yes'}}
- cluster: {project: acme, location: us-east1, name: web, resourceLabels: {pinned: 'yes'}}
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
    id: pinned
    doc:
      mode: enforce
      priority: 5
      match: {labels: {pinned: 'yes'}}
      features:
        configmanagement:
          configSync:
            git: {policyDir: v1}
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
- call:
    method: POST
    url: https://container.googleapis.com/v1/projects/acme/locations/us-east1/clusters/api:setResourceLabels
    body: {resourceLabels: {pinned: 'no'}}
  then: 2h
  expect:
    harmed: 1
    policyStatus:
      prod: {rollout: {state: Halted}}
- cluster: {project: acme, location: us-east1, name: new}
  then: 1h
expect:
  harmed: 1
  records:
    acme_us-east1_new: {state: Enrolled, features: {configmanagement: {health: Healthy}}}
