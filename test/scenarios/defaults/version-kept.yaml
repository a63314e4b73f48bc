# Omitting the version upgrades, so the running one stays when the policy drops it, even if the rest
# agrees with the default.
projects: [{id: acme, number: "100"}]
given:
  - feature: {project: acme, name: configmanagement, fleetDefaultMemberConfig: {configmanagement: {configSync: {enabled: true, git: {syncRepo: "https://git.example/config", secretType: none, policyDir: one}}}}}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {version: 1.20.0, configSync: {git: {policyDir: two}}}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {configSync: {git: {policyDir: three}}}}}}
    then: 1h
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {configmanagement: {outcome: Applied, reason: null}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              configmanagement: {version: 1.20.0, configSync: {git: {policyDir: three}}}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {configSync: {git: {policyDir: one}}}}}}
    then: 1h
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {configmanagement: {outcome: Applied, reason: null}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              configmanagement: {version: 1.20.0, configSync: {git: {policyDir: one}}}
              origin: {type: USER}
