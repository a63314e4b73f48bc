# The policy asks for the default, and a person turns Config Sync off. Without overwrite that stays, as a conflict.
projects: [{id: acme, number: "100"}]
hub: {unhealthy: [typo]}
given:
  - feature: {project: acme, name: configmanagement, fleetDefaultMemberConfig: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/base', secretType: none, policyDir: good}}}}}
  - policy: {id: base, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web}
    then: 20m
  - call: {method: PATCH, url: "https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/web/features/configmanagement?updateMask=spec", body: {spec: {configmanagement: {configSync: {enabled: false}}}}}
    then: 70m
    expect:
      records: {acme_us-east1_web: {state: Blocked, reason: FeatureConflict, features: {configmanagement: {outcome: Conflict, fields: [configSync.enabled]}}}}
      features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: null}}}}}]
