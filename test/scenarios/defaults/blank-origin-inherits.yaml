# With no origin, a copy of the default inherits, and still does after the default and the running
# version change.
projects: [{id: acme, number: "100"}]
hub: {origin: blank}
given:
  - feature: {project: acme, name: configmanagement, fleetDefaultMemberConfig: {configmanagement: {configSync: {enabled: true, git: {syncRepo: "https://git.example/config", secretType: none, policyDir: one}}}}}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {configSync: {git: {secretType: none}}}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web, fleet: {project: acme}}
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {configmanagement: {outcome: CoveredByDefault, reason: null}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              configmanagement: {configSync: {git: {policyDir: one}}}
  - feature: {project: acme, name: configmanagement, fleetDefaultMemberConfig: {configmanagement: {configSync: {enabled: true, git: {syncRepo: "https://git.example/config", secretType: none, policyDir: two}}}}}
    then: 1h
  - publish: acme/us-east1/web
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {configmanagement: {outcome: CoveredByDefault, reason: DefaultChanged}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              configmanagement: {configSync: {git: {policyDir: one}}}
  - call:
      method: PATCH
      url: https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/web/features/configmanagement?allowMissing=true&updateMask=spec
      body: {spec: {configmanagement: {version: 1.20.0, configSync: {enabled: true, git: {syncRepo: "https://git.example/config", secretType: none, policyDir: one}}}}}
    then: 1m
  - publish: acme/us-east1/web
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {configmanagement: {outcome: CoveredByDefault, reason: DefaultChanged}}}}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {configSync: {git: {policyDir: three}}}}}}
    then: 1h
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {configmanagement: {outcome: Applied, reason: DefaultChanged}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              configmanagement: {version: 1.20.0, configSync: {enabled: true, git: {syncRepo: "https://git.example/config", secretType: none, policyDir: three}}}
