# Another tool keeps removing the spec. It is written three times, and then hourly.
projects: [{id: acme, number: "100"}]
hub: {unhealthy: [typo]}
given:
  - feature: {project: acme, name: configmanagement}
  - policy: {id: base, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {version: 1.19.2, configSync: {git: {syncRepo: 'https://git.example/team', secretType: none, policyDir: good}}}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web}
    then: 15m
  - call: {method: DELETE, url: "https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/web/features/configmanagement"}
    then: 5m
  - call: {method: DELETE, url: "https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/web/features/configmanagement"}
    then: 5m
  - call: {method: DELETE, url: "https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/web/features/configmanagement"}
    then: 30m
    expect:
      records: {acme_us-east1_web: {state: Blocked, reason: NotEffective}}
  - wait: 70m
    then: 0s
    expect:
      records: {acme_us-east1_web: {state: Enrolled}}
      features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/team', policyDir: good}}}}}}]
