# Clusters that have waited over an hour for their wave still share a request, and are done within minutes.
projects:
  - {id: acme, number: '100'}
function: {instances: 3, latency: 150ms}
timing: {feature: 45s, clusterUpdate: 2s}
given:
  - cluster: {project: acme, location: us-east1, name: c, count: 6, resourceLabels: {env: prod}, fleet: {project: acme}}
  - feature:
      project: acme
      name: configmanagement
      fleetDefaultMemberConfig: {configmanagement: {configSync: {enabled: true, git: {syncRepo: "https://git.example/c", secretType: none}}}}
steps:
  - policy: {id: p, doc: {mode: enforce, match: {labels: {env: prod}}, features: {configmanagement: {}}, rollout: {waves: [1, 100%], soak: 70m}}}
    then: 82m
expect:
  records:
    acme_us-east1_c-001: {state: Enrolled, features: {configmanagement: {outcome: SyncedToDefault}}}
    acme_us-east1_c-002: {state: Enrolled, features: {configmanagement: {outcome: SyncedToDefault}}}
    acme_us-east1_c-003: {state: Enrolled, features: {configmanagement: {outcome: SyncedToDefault}}}
    acme_us-east1_c-004: {state: Enrolled, features: {configmanagement: {outcome: SyncedToDefault}}}
    acme_us-east1_c-005: {state: Enrolled, features: {configmanagement: {outcome: SyncedToDefault}}}
    acme_us-east1_c-006: {state: Enrolled, features: {configmanagement: {outcome: SyncedToDefault}}}
