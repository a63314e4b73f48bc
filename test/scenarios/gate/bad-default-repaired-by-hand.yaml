# A followed default is mistyped, and a person gives the failed cluster settings of its own. That cluster's
# health says nothing about the default, so neither a save nor turning the policy off and on spreads it.
projects: [{id: acme, number: "100"}]
hub: {unhealthy: [typo]}
given:
  - feature:
      project: acme
      name: configmanagement
      fleetDefaultMemberConfig:
        configmanagement: {configSync: {enabled: true, git: &git {syncRepo: "https://git.example/config", secretType: none, policyDir: v1}}}
  - cluster: {project: acme, location: us-east1, name: api}
  - cluster: {project: acme, location: us-east1, name: web}
  - cluster: {project: acme, location: us-east1, name: db}
  - policy:
      id: prod
      doc: &prod {mode: enforce, match: {all: true}, followDefaults: true, features: {configmanagement: {}}}
steps:
  - wait: 20m
  - feature:
      project: acme
      name: configmanagement
      fleetDefaultMemberConfig:
        configmanagement: {configSync: {enabled: true, git: {<<: *git, policyDir: typo}}}
  - edit: {membership: projects/acme/locations/us-east1/memberships/api, feature: configmanagement, set: {configSync.git.policyDir: mine}}
  - policy: {id: prod, doc: {<<: *prod, rollout: {soak: 5m}}}
  - policy: {id: prod, doc: {<<: *prod, mode: "off"}}
  - policy: {id: prod, doc: *prod}
    then: 2h
expect:
  harmed: 1
  policyStatus: {prod: {rollout: {state: Halted}}}
