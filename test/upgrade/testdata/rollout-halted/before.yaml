# A bad edit has made the first of three clusters unhealthy.
projects: [{id: acme, number: "100"}]
hub: {unhealthy: [typo]}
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
          configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: typo}}}
    then: 20m
    expect:
      policyStatus: {prod: {rollout: {state: Halted, failures: [{cluster: projects/acme/locations/us-east1/clusters/api}]}}}
