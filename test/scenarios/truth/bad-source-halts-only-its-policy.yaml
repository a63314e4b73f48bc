# A bad source takes the default's branch away with it. That is no change of the policy that follows defaults.
projects:
- {id: acme, number: '100'}
hub:
  unhealthy: [typo]
given:
- feature:
    project: acme
    name: configmanagement
    fleetDefaultMemberConfig:
      configmanagement:
        configSync:
          git: {syncRepo: 'https://git.example/def', secretType: none, policyDir: d, syncBranch: db}
- policy:
    id: base
    doc:
      mode: enforce
      match: {all: true}
      followDefaults: true
      features:
        configmanagement: {version: 1.20.0}
steps:
- cluster: {project: acme, location: us-east1, name: web}
  then: 20m
- feature: {project: acme, name: configmanagement}
  then: 45m
- policy:
    id: team
    doc:
      mode: enforce
      match: {all: true}
      priority: 5
      features:
        configmanagement:
          configSync:
            git: {syncRepo: 'https://git.example/a', secretType: none, policyDir: typo}
  then: 45m
- policy: {id: team, doc: null}
  then: 45m
expect:
  policyStatus: {base: {rollout: {state: Complete}}}
