steps:
  # The hold has two and a half hours left.
  - wait: 70m
  - publish: {all: true}
    then: 70m
    expect:
      records:
        acme_us-east1_web: {state: Skipped, reason: OnHold}
  # It ends on time, and not four hours after the upgrade.
  - wait: 1h
    expect:
      records:
        acme_us-east1_web: {state: Enrolled, revisions: {prod: 2}, features: {configmanagement: {outcome: Applied}}}
