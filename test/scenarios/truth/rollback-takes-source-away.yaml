# An edit adds a bad source. Going back takes it away again.
projects: [{id: acme, number: "100"}]
hub: {unhealthy: [typo]}
given:
  - feature: {project: acme, name: configmanagement}
  - policy: {id: base, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {version: 1.19.2}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web}
    then: 20m
  - policy: {id: base, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {version: 1.19.2, configSync: {git: {syncRepo: 'https://git.example/team', secretType: none, policyDir: typo}}}}}}
    then: 30m
  - policy: {id: base, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {version: 1.19.2}}}}
    then: 30m
    expect:
      features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {configmanagement: {version: 1.19.2, configSync: null}}}}]
