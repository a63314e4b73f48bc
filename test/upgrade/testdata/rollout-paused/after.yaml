steps:
  # It stays paused through a sweep and a re-trigger.
  - wait: 70m
    expect:
      policyStatus: {prod: {rollout: {state: Paused}}}
  - publish: {all: true}
    expect:
      policyStatus: {prod: {rollout: {state: Paused}}}
  # Lifting the pause finishes it.
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        features:
          configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v2}}}
    then: 1h
    expect:
      policyStatus: {prod: {rollout: {state: Complete}}}
      records:
        acme_us-east1_api: {state: Enrolled, revisions: {prod: 2}, features: {configmanagement: {outcome: Applied}}}
        acme_us-east1_web: {state: Enrolled, revisions: {prod: 2}, features: {configmanagement: {outcome: Applied}}}
        acme_us-east1_db: {state: Enrolled, revisions: {prod: 2}, features: {configmanagement: {outcome: Applied}}}
