# In dev, Policy Controller waits for Config Sync, which another policy gives and the fleet has not enabled.
# That wait does not end by itself, so the rollout says that it needs a person.
projects: [{id: acme, number: "100"}]
given:
  - feature: {project: acme, name: policycontroller}
  - cluster: {project: acme, location: us-east1, name: dev, resourceLabels: {env: dev}}
  - cluster: {project: acme, location: us-east1, name: last}
  - policy: {id: sync, doc: {mode: enforce, match: {names: [dev]}, after: {policycontroller: configmanagement}, features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none}}}}}}
steps:
  - wait: 20m
    then: 0s
  - policy: {id: p, doc: {mode: enforce, match: {all: true}, features: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: 90}}}, rollout: {stages: [{name: dev, match: {labels: {env: dev}}}]}}}
    expect:
      records:
        acme_us-east1_dev: {state: Blocked, reason: FeatureNotEnabled, features: {policycontroller: {reason: FeatureOrder}}}
      policyStatus:
        p: {rollout: {state: Progressing, reached: 0, notReached: 1, delayed: null, stuck: true}}
  - feature: {project: acme, name: configmanagement}
    then: 3h
    expect:
      policyStatus:
        p: {rollout: {state: Complete, reached: 2, notReached: 0}}
