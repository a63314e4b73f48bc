# Deleting a bad policy does not mend the cluster, so its record goes on showing the error until someone does.
projects: [{id: acme, number: "100"}]
hub: {unhealthy: [typo]}
given:
  - feature: {project: acme, name: configmanagement}
  - policy: {id: prod, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: typo}}}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: c, count: 3}
    then: 15m
    expect:
      records:
        acme_us-east1_c-001:
          state: Enrolled
          health: Error
          fix: >-
            Config Sync is in error. Repair the cause on the cluster, or correct the policy or the fleet default.
            For Google's account, run gcloud container fleet config-management describe --project acme.
  - policy: {id: prod, doc: null}
  - edit: {membership: projects/acme/locations/us-east1/memberships/c-002, feature: configmanagement, set: {configSync.git.policyDir: prod}}
  - call: {method: DELETE, url: "https://container.googleapis.com/v1/projects/acme/locations/us-east1/clusters/c-003"}
    then: 1h
expect:
  records:
    acme_us-east1_c-001:
      state: Skipped
      health: Error
      features: {configmanagement: {outcome: Unmanaged, health: Error, healthOverdue: true, installed: true}}
    acme_us-east1_c-002: {state: Skipped, health: Healthy, fix: null, features: {configmanagement: {outcome: Unmanaged, health: Healthy}}}
    acme_us-east1_c-003:
      state: Removed
      health: null
      fix: null
      features: {configmanagement: {health: null, healthMessage: null, healthOverdue: null, installed: null, version: null}}
