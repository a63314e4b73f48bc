# A followed default has no version. A member that joined long ago is sent the default with the version that it
# runs, since Hub's own copy would upgrade it. It still counts as inheriting, and a bad default is rolled back.
projects: [{id: acme, number: "100"}]
hub: {unhealthy: [typo]}
given:
  - feature: {project: acme, name: configmanagement, fleetDefaultMemberConfig: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/base', secretType: none, policyDir: good}}}}}
  - policy: {id: base, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {}}, followDefaults: true}}
steps:
  - cluster: {project: acme, location: us-east1, name: web}
    then: 7h
  - feature: {project: acme, name: configmanagement, fleetDefaultMemberConfig: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/base', secretType: none, policyDir: v2}}}}}
    then: 30m
    expect:
      features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {origin: {type: USER}, configmanagement: {version: 1.22.2, configSync: {git: {policyDir: v2}}}}}}]
  - feature: {project: acme, name: configmanagement, fleetDefaultMemberConfig: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/base', secretType: none, policyDir: typo}}}}}
    then: 30m
    expect:
      policyStatus: {base: {rollout: {state: Halted}}}
  - feature: {project: acme, name: configmanagement, fleetDefaultMemberConfig: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/base', secretType: none, policyDir: v2}}}}}
    then: 30m
    expect:
      features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {policyDir: v2}}}}}}]
      policyStatus: {base: {rollout: {state: Complete}}}
  - edit: {membership: projects/acme/locations/us-east1/memberships/web, feature: configmanagement, set: {configSync.git.policyDir: mine}}
    then: 70m
    expect:
      records: {acme_us-east1_web: {features: {configmanagement: {outcome: AlreadySet, reason: DiffersFromDefault}}}}
