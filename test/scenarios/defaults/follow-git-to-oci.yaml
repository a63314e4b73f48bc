# When the default moves from git to oci, a field that someone added to the old git source does not
# hold the member back.
projects: [{id: acme, number: "100"}]
given:
  - feature: {project: acme, name: configmanagement, fleetDefaultMemberConfig: {configmanagement: {configSync: {enabled: true, git: {syncRepo: "https://git.example/config", secretType: none}}}}}
  - policy: {id: all, doc: {mode: enforce, match: {all: true}, followDefaults: true, features: {configmanagement: {configSync: {preventDrift: true}}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web}
  - call:
      method: PATCH
      url: https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/web/features/configmanagement?allowMissing=true&updateMask=spec
      body: {spec: {configmanagement: {configSync: {enabled: true, preventDrift: true, git: {syncRepo: "https://git.example/config", secretType: none, policyDir: one}}}}}
    then: 1m
  - publish: acme/us-east1/web
  - feature: {project: acme, name: configmanagement, fleetDefaultMemberConfig: {configmanagement: {configSync: {enabled: true, oci: {syncRepo: registry.example/config, secretType: none}}}}}
    then: 1h
  - publish: acme/us-east1/web
    expect:
      records: {acme_us-east1_web: {state: Enrolled, features: {configmanagement: {outcome: Applied, reason: null}}}}
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web:
              configmanagement: {configSync: {preventDrift: true, git: null, oci: {syncRepo: registry.example/config, secretType: none}}}
