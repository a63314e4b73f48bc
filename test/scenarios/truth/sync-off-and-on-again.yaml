# Config Sync is turned off over a default, and on again. The default's source comes back.
projects: [{id: acme, number: "100"}]
hub: {unhealthy: [typo]}
given:
  - feature: {project: acme, name: configmanagement, fleetDefaultMemberConfig: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/base', secretType: none, policyDir: good}}}}}
  - policy: {id: base, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {configSync: {enabled: true}}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web}
    then: 20m
  - policy: {id: base, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {configSync: {enabled: false}}}}}
    then: 30h
    expect:
      features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: null}}}}}]
      records: {acme_us-east1_web: {state: Enrolled}}
      policyStatus: {base: {rollout: {state: Complete}}}
  - policy: {id: base, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {configSync: {enabled: true}}}}}
    then: 30m
    expect:
      features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/base'}}}}}}]
      records: {acme_us-east1_web: {state: Enrolled}}
