steps:
  # Going back restores the one cluster that the edit had reached, though the policy stays paused.
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        rollout: {paused: true}
        features:
          configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v1}}}
    then: 30m
    expect:
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/api: {configmanagement: {configSync: {git: {policyDir: v1}}}}
