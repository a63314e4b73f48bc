steps:
  # The refused write is not repeated before its six hours are over.
  - wait: 2h
    expect:
      records:
        acme_us-east1_web: {state: Blocked, reason: SpecRejected}
        acme_us-east1_db: {state: Blocked, reason: FeatureConflict}
  # Correcting the policy frees web. The other person's settings stay.
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        features:
          configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v1}}}
    then: 2h
    expect:
      records:
        acme_us-east1_web: {state: Enrolled, revisions: {prod: 2}, features: {configmanagement: {outcome: Applied}}}
        acme_us-east1_db: {state: Blocked, reason: FeatureConflict}
