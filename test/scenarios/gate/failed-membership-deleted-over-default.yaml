# The membership on which an edit failed is deleted. The fleet default's fields that a new spec would
# carry are no fix, so the bad directory is not written again.
projects: [{id: acme, number: "100"}]
hub: {unhealthy: [typo]}
given:
  - feature: {project: acme, name: configmanagement, fleetDefaultMemberConfig: {configmanagement: {configSync: {enabled: true, git: {syncRepo: "https://git.example/config", secretType: none}}}}}
  - policy: {id: prod, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {configSync: {git: {policyDir: v1}}}}}}
steps:
  - {cluster: {project: acme, location: us-east1, name: web}, then: 20m}
  - policy: {id: prod, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {configSync: {git: {policyDir: typo}}}}}}
    then: 20m
  - call: {method: DELETE, url: "https://gkehub.googleapis.com/v1/projects/acme/locations/us-east1/memberships/web"}
    then: 70m
    expect:
      policyStatus: {prod: {rollout: {state: Halted}}}
      records: {acme_us-east1_web: {state: Waiting, reason: RolloutPending}}
  - policy: {id: prod, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {configSync: {git: {policyDir: v2}}}}}}
    then: 30m
    expect:
      policyStatus: {prod: {rollout: {state: Complete}}}
      records: {acme_us-east1_web: {state: Enrolled}}
