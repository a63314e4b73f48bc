# The list of clusters is refused once, just as a mistyped edit goes live. A project that could not be read
# is not an empty one, so the edit still starts at one cluster.
projects: [{id: acme, number: "100"}]
hub: {unhealthy: [typo]}
given:
  - feature: {project: acme, name: configmanagement}
  - cluster: {project: acme, location: us-east1, name: c, count: 12}
  - policy:
      id: prod
      doc: &prod
        mode: enforce
        match: {projects: [acme]}
        features:
          configmanagement:
            configSync:
              git: &git {syncRepo: "https://git.example/config", secretType: none, policyDir: v1}
steps:
  - wait: 15m
  - fault: {match: "GET .*/locations/-/clusters", times: 1, status: 403, message: Permission container.clusters.list denied}
    then: 0s
  - policy:
      id: prod
      doc:
        <<: *prod
        features:
          configmanagement: {configSync: {git: {<<: *git, policyDir: typo}}}
    then: 100m
expect:
  harmed: 1
  policyStatus:
    prod: {rollout: {state: Halted}}
  calls: [{method: GET, status: 403}]
