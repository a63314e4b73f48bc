# A Retry-After that comes with a look at an operation holds like any other: a re-trigger does not cut it short.
projects: [{id: acme-prod, number: "200"}]
given:
  - cluster: {project: acme-prod, location: us-east1, name: web}
  - policy: {id: prod, doc: {mode: enforce, match: {projects: [acme-prod]}}}
steps:
  - fault: {match: "GET .*/operations/", status: 429, retryAfter: 1200, times: 1}
    then: 0s
  - publish: acme-prod/us-east1/web
    then: 5m
  - publish: acme-prod/us-east1/web
    then: 5m
    expect: {records: {acme-prod_us-east1_web: {state: Retrying, reason: ApiError}}}
  - wait: 15m
expect:
  records: {acme-prod_us-east1_web: {state: Enrolled, membership: {outcome: Created}}}
