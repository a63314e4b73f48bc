steps:
  # A sweep and a re-trigger find nothing to do.
  - wait: 70m
  - publish: {all: true}
    expect:
      records:
        acme_us-east1_web: {state: Enrolled, features: {configmanagement: {outcome: Applied}, servicemesh: {outcome: SyncedToDefault}, policycontroller: {outcome: SyncedToDefault}}}
  # What the release wrote is still ours: an edit is applied, and is no conflict.
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        fleet: {scopes: []}
        features:
          configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v2}}}
          servicemesh: {management: MANAGEMENT_AUTOMATIC}
          policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "120"}}
    then: 1h
    expect:
      policyStatus: {prod: {rollout: {state: Complete}}}
      records:
        acme_us-east1_web: {state: Enrolled, features: {configmanagement: {outcome: Applied}, servicemesh: {outcome: SyncedToDefault}, policycontroller: {outcome: Applied}}}
      bindings: []
  # The membership is still ours too, so it goes with its cluster.
  - call: {method: DELETE, url: "https://container.googleapis.com/v1/projects/acme/locations/us-east1/clusters/web"}
    expect:
      records:
        acme_us-east1_web: {state: Removed}
      memberships: []
