steps:
  # The upgrade does not cut the soak short.
  - publish: {all: true}
    then: 3m
    expect:
      policyStatus: {prod: {rollout: {state: Progressing}}}
  - wait: 1h
    expect:
      policyStatus: {prod: {rollout: {state: Complete}}}
      records:
        acme_us-east1_api: {state: Enrolled, revisions: {prod: 2}, features: {configmanagement: {outcome: Applied}}}
        acme_us-east1_web: {state: Enrolled, revisions: {prod: 2}, features: {configmanagement: {outcome: Applied}}}
        acme_us-east1_db: {state: Enrolled, revisions: {prod: 2}, features: {configmanagement: {outcome: Applied}}}
