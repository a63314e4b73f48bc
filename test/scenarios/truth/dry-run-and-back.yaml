# An enforced policy is set to dryRun, and edited. The policy below it goes on, without what the dry run masks.
# A new cluster does not get the dry run. Enforcing it again writes its edit.
projects: [{id: acme, number: "100"}]
hub: {unhealthy: [typo]}
given:
  - feature: {project: acme, name: configmanagement}
  - policy: {id: base, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {version: 1.19.2, configSync: {git: {syncRepo: 'https://git.example/base', secretType: none, policyDir: good}}}}}}
  - policy: {id: team, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/team', secretType: none, policyDir: good}}}}, priority: 5}}
steps:
  - cluster: {project: acme, location: us-east1, name: web}
    then: 20m
  - policy: {id: team, doc: {mode: dryRun, match: {all: true}, features: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/team', secretType: none, policyDir: good}}}}, priority: 5}}
    then: 10m
    expect:
      records: {acme_us-east1_web: {state: Enrolled}}
  - policy: {id: team, doc: {mode: dryRun, match: {all: true}, features: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/team', secretType: none, policyDir: v2}}}}, priority: 5}}
    then: 10m
    expect:
      features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/team', policyDir: good}}}}}}]
  - policy: {id: base, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {version: 1.20.0, configSync: {git: {syncRepo: 'https://git.example/base', secretType: none, policyDir: good}}}}}}
    then: 30m
    expect:
      features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {configmanagement: {version: 1.20.0, configSync: {git: {syncRepo: 'https://git.example/team', policyDir: good}}}}}}]
  - cluster: {project: acme, location: us-east1, name: api}
    then: 20m
    expect:
      features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/api: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/base'}}}}}}]
  - policy: {id: team, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/team', secretType: none, policyDir: v2}}}}, priority: 5}}
    then: 1h
    expect:
      features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/team', policyDir: v2}}}}}}]
