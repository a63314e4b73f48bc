steps:
  # The rest are found before the next hourly sweep is due.
  - wait: 50m
    expect:
      records:
        team-a_us-east1_web-a: {state: Enrolled, revisions: {prod: 1}, features: {configmanagement: {outcome: Applied}}}
        team-b_us-east1_web-b: {state: Enrolled, revisions: {prod: 1}, features: {configmanagement: {outcome: Applied}}}
        team-c_us-east1_web-c: {state: Enrolled, revisions: {prod: 1}, features: {configmanagement: {outcome: Applied}}}
