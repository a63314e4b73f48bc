# The events of our own three writes, and five sweeps, lead to no further write. Between
# sweeps the cluster is not even read: a refusal would show in its record.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet, enableFeatures: true}
        features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120"}}}
steps:
  - cluster: {project: acme-prod, location: us-east1, name: web}
    then: 20m
    expect: {records: {acme-prod_us-east1_web: {state: Enrolled, reason: null, fix: null, membership: {outcome: Created}, features: {policycontroller: {outcome: Applied}}}}}
  - fault: {match: ".", status: 403}
    then: 30m
    expect: {records: {acme-prod_us-east1_web: {state: Enrolled, nextAttemptAt: null}}}
  - fault: {clear: true}
    then: 0s
  - fault: {match: "^(POST|PATCH|PUT|DELETE) https://(gkehub|container)", status: 403}
    then: 5h
expect:
  records: {acme-prod_us-east1_web: {state: Enrolled, nextAttemptAt: null, lease: null, queued: null}}
  deadLetters: []
