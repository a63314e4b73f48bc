# A policy adds a source, which becomes healthy. Turning that policy off an hour later is no rollback.
projects: [{id: acme, number: "100"}]
hub: {unhealthy: [typo]}
given:
  - feature: {project: acme, name: configmanagement}
  - policy: {id: base, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {version: 1.19.2}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web}
    then: 20m
  - policy: {id: team, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/team', secretType: none, policyDir: good}}}}, priority: 5}}
    then: 1h
  - policy: {id: team, doc: {mode: "off", match: {all: true}, features: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/team', secretType: none, policyDir: good}}}}, priority: 5}}
    then: 2h
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {configmanagement: {outcome: Applied, reason: SourceKept}}}}
      features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/team', policyDir: good}}}}}}]
