# The policy that gave the source is narrowed, and the default has another. The source stays through a later
# version and a followed default, and the record says so, until a policy names one.
projects: [{id: acme, number: "100"}]
hub: {unhealthy: [typo]}
given:
  - feature: {project: acme, name: configmanagement, fleetDefaultMemberConfig: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/base', secretType: none, policyDir: good}}}}}
  - policy: {id: base, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {version: 1.19.2}}, followDefaults: true}}
  - policy: {id: team, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/team', secretType: none, policyDir: good}}}}, priority: 5}}
steps:
  - cluster: {project: acme, location: us-east1, name: web}
    then: 20m
  - policy: {id: team, doc: {mode: enforce, match: {names: [other]}, features: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/team', secretType: none, policyDir: good}}}}, priority: 5}}
    then: 30m
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {configmanagement: {outcome: Applied, reason: SourceKept}}}}
      features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/team', policyDir: good}}}}}}]
  - policy: {id: base, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {version: 1.20.0}}, followDefaults: true}}
    then: 30m
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {configmanagement: {outcome: Applied, reason: SourceKept}}}}
      features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {configmanagement: {version: 1.20.0, configSync: {git: {syncRepo: 'https://git.example/team'}}}}}}]
  - feature: {project: acme, name: configmanagement, fleetDefaultMemberConfig: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/base', secretType: none, policyDir: v2}}}}}
    then: 30m
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {configmanagement: {outcome: Applied, reason: SourceKept}}}}
      features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/team', policyDir: good}}}}}}]
  - policy: {id: base, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {version: 1.20.0, configSync: {git: {syncRepo: 'https://git.example/base', secretType: none, policyDir: v3}}}}, followDefaults: true}}
    then: 30m
    expect:
      records: {acme_us-east1_web: {features: {configmanagement: {reason: null}}}}
      features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/base', policyDir: v3}}}}}}]
