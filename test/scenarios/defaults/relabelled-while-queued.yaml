# A cluster stops matching while it waits for a shared request, and is taken out of it.
projects:
  - {id: acme, number: '100'}
function: {instances: 3, latency: 150ms}
timing: {feature: 100s, clusterUpdate: 2s}
given:
  - cluster: {project: acme, location: us-east1, name: c, count: 4, resourceLabels: {env: prod}, fleet: {project: acme}}
  - feature:
      project: acme
      name: configmanagement
      fleetDefaultMemberConfig: {configmanagement: {configSync: {enabled: true, git: {syncRepo: "https://git.example/c", secretType: none}}}}
steps:
  - policy: {id: p, doc: {mode: enforce, match: {labels: {env: prod}}, features: {configmanagement: {}}, rollout: {waves: [100%]}}}
    then: 2m5s
  - call: {method: POST, url: "https://container.googleapis.com/v1/projects/acme/locations/us-east1/clusters/c-003:setResourceLabels", body: {resourceLabels: {env: dev}}}
    then: 15m
expect:
  records: {acme_us-east1_c-003: {state: Skipped}}
  features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/c-003: null}}]
  policyStatus: {p: {rollout: {state: Complete}}}
