# Somebody is registering the only cluster of the policy that goes first. The second policy waits, and needs nobody.
projects: [{id: acme, number: "100"}]
timing: {membership: 10m}
given:
  - feature: {project: acme, name: policycontroller}
  - cluster: {project: acme, location: us-east1, name: dev}
  - cluster: {project: acme, location: us-east1, name: prod}
steps:
  - wait: 20m
    then: 0s
  - call: {method: POST, url: "https://gkehub.googleapis.com/v1/projects/acme/locations/us-east1/memberships?membershipId=dev", body: {endpoint: {gkeCluster: {resourceLink: //container.googleapis.com/projects/acme/locations/us-east1/clusters/dev}}}}
    then: 0s
  - policy: {id: dev, doc: {mode: enforce, match: {names: [dev]}, features: &features {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: 90}}}}}
    then: 0s
  - policy: {id: prod, doc: {mode: enforce, match: {names: [prod]}, features: *features, rollout: {after: [dev]}}}
    then: 7m
    expect:
      policyStatus:
        dev: {rollout: {state: Complete, notReached: 1, delayed: 1}}
        prod: {rollout: {state: Progressing, waitingFor: Policy, reached: 0, stuck: null}}
  - wait: 2h
    expect:
      policyStatus:
        dev: {rollout: {state: Complete, reached: 1, notReached: 0, delayed: null}}
        prod: {rollout: {state: Complete, reached: 1}}
