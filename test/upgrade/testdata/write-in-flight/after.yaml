steps:
  # Neither write is sent again, and both count as ours.
  - wait: 40m
    expect:
      records:
        acme_us-east1_web: {state: Enrolled, membership: {outcome: Created}, features: {configmanagement: {outcome: Applied}}}
        acme_us-east1_db: {state: Enrolled, membership: {outcome: Created}, features: {configmanagement: {outcome: Applied}}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        features:
          configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v2}}}
    then: 2h
    expect:
      policyStatus: {prod: {rollout: {state: Complete}}}
      records:
        acme_us-east1_web: {state: Enrolled, revisions: {prod: 2}, features: {configmanagement: {outcome: Applied}}}
        acme_us-east1_db: {state: Enrolled, revisions: {prod: 2}, features: {configmanagement: {outcome: Applied}}}
