# Five clusters are put on hold while they wait for a shared request. They give their places back, and nothing halts.
projects:
  - {id: acme, number: '100'}
function: {instances: 3, latency: 150ms}
timing: {feature: 45s, clusterUpdate: 2s}
given:
  - cluster: {project: acme, location: us-east1, name: c, count: 8, resourceLabels: {env: prod}, fleet: {project: acme}}
  - feature:
      project: acme
      name: configmanagement
      fleetDefaultMemberConfig: {configmanagement: {configSync: {enabled: true, git: {syncRepo: "https://git.example/c", secretType: none}}}}
steps:
  - policy: {id: p, doc: {mode: enforce, match: {labels: {env: prod}}, features: {configmanagement: {}}, rollout: {waves: [100%]}}}
    then: 2m30s
  - document: {path: holds/acme_us-east1_c-001, doc: {for: 4h}}
    then: 0s
  - document: {path: holds/acme_us-east1_c-003, doc: {for: 4h}}
    then: 0s
  - document: {path: holds/acme_us-east1_c-004, doc: {for: 4h}}
    then: 0s
  - document: {path: holds/acme_us-east1_c-005, doc: {for: 4h}}
    then: 0s
  - document: {path: holds/acme_us-east1_c-007, doc: {for: 4h}}
    then: 0s
  - wait: 30m
    then: 0s
expect:
  policyStatus: {p: {rollout: {state: Complete, notReached: 5}}}
