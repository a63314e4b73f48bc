# Google refuses the pinned version for web, and db has someone else's settings.
projects: [{id: acme, number: "100"}]
given:
  - feature: {project: acme, name: configmanagement}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        features:
          configmanagement: {version: 1.15.1, configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v1}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web}
    then: 10m
  - cluster: {project: acme, location: us-east1, name: db, fleet: {project: acme}}
    then: 0s
  - events: drop
    then: 6m
  - edit:
      membership: projects/acme/locations/us-east1/memberships/db
      feature: configmanagement
      set: {configSync.enabled: true, configSync.git: {syncRepo: "https://git.example/theirs", secretType: none}}
    then: 1m
  - events: deliver
    then: 20m
    expect:
      records:
        acme_us-east1_web: {state: Blocked, reason: SpecRejected}
        acme_us-east1_db: {state: Blocked, reason: FeatureConflict}
