steps:
  # It stays halted through a sweep and a re-trigger.
  - wait: 70m
    expect:
      policyStatus: {prod: {rollout: {state: Halted, failures: [{cluster: projects/acme/locations/us-east1/clusters/api}]}}}
  - publish: {all: true}
    expect:
      policyStatus: {prod: {rollout: {state: Halted, failures: [{cluster: projects/acme/locations/us-east1/clusters/api}]}}}
  # A new cluster gets the last revision that completed.
  - cluster: {project: acme, location: us-east1, name: new}
    expect:
      policyStatus: {prod: {rollout: {state: Halted, failures: [{cluster: projects/acme/locations/us-east1/clusters/api}]}}}
      records:
        acme_us-east1_new: {state: Enrolled, revisions: {prod: 1}, features: {configmanagement: {outcome: Applied}}}
  # Going back repairs the cluster that failed.
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        features:
          configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v1}}}
    then: 1h
    expect:
      policyStatus: {prod: {rollout: {state: Complete}}}
      records:
        acme_us-east1_api: {state: Enrolled, features: {configmanagement: {outcome: Applied, health: Healthy}}}
