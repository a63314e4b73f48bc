# An oci source replaces the default's git source, which comes back when the policy drops it.
projects: [{id: acme, number: "100"}]
given:
  - feature: {project: acme, name: configmanagement, fleetDefaultMemberConfig: {configmanagement: {configSync: {enabled: true, git: {syncRepo: "https://git.example/config", secretType: none, policyDir: one}}}}}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {configSync: {oci: {syncRepo: registry.example/config, secretType: none}}}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web, fleet: {project: acme}}
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {configmanagement: {outcome: Applied, reason: null}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              configmanagement: {configSync: {git: null, oci: {syncRepo: registry.example/config, secretType: none}}}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {configSync: {preventDrift: true}}}}}
    then: 1h
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {configmanagement: {outcome: Applied, reason: null}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              configmanagement: {configSync: {preventDrift: true, oci: null, git: {syncRepo: "https://git.example/config", secretType: none, policyDir: one}}}
