# An edit has reached the first of three clusters, and was then paused.
projects: [{id: acme, number: "100"}]
given:
  - feature: {project: acme, name: configmanagement}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        features:
          configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v1}}}
steps:
  - cluster: {project: acme, location: us-east1, name: api}
    then: 0s
  - cluster: {project: acme, location: us-east1, name: web}
    then: 0s
  - cluster: {project: acme, location: us-east1, name: db}
    then: 20m
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        features:
          configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v2}}}
    then: 6m
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        rollout: {paused: true}
        features:
          configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v2}}}
    then: 20m
    expect:
      policyStatus: {prod: {rollout: {state: Paused, wave: 1, reached: 1, total: 3}}}
