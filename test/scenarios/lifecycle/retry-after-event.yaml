# An event that comes during a read's Retry-After does not cut it short.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme-fleet, name: policycontroller}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120"}}}
steps:
  - wait: 5m
    then: 0s
  - fault: {match: "GET .*/clusters/web", status: 429, retryAfter: 1200, times: 1}
    then: 0s
  - cluster: {project: acme-prod, location: us-east1, name: web}
    then: 19m
    expect: {memberships: [], calls: [{status: 429}]}
  - wait: 11m
expect:
  records: {acme-prod_us-east1_web: {state: Enrolled, reason: null, fix: null, membership: {outcome: Created}, features: {policycontroller: {outcome: Applied}}}}
