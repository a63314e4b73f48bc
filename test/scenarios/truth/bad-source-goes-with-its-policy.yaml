# A new policy's source never becomes healthy. Deleting the policy gives the member back the source that it had.
projects: [{id: acme, number: "100"}]
hub: {unhealthy: [typo]}
given:
  - feature: {project: acme, name: configmanagement, fleetDefaultMemberConfig: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/base', secretType: none, policyDir: good}}}}}
  - policy: {id: base, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {version: 1.19.2}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web}
    then: 20m
  - policy: {id: team, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/team', secretType: none, policyDir: typo}}}}, priority: 5}}
    then: 30m
    expect:
      policyStatus: {team: {rollout: {state: Halted}}}
  - policy: {id: team, doc: null}
    then: 30m
    expect:
      features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/base', policyDir: good}}}}}}]
