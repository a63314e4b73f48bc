# An error is recorded in Google's words, is overdue after 30 minutes, and clears with the fix.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
hub: {unhealthy: [prdo]}
given:
  - feature: {project: acme-fleet, name: configmanagement}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/acme/config", secretType: none, policyDir: prdo}}}}
steps:
  - cluster: {project: acme-prod, location: us-east1, name: web, workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}
    then: 12m
    expect:
      records:
        acme-prod_us-east1_web: {state: Enrolled, features: {configmanagement: {outcome: Applied, health: Error, healthOverdue: null, healthMessage: 'KNV2004: error in the source: failed to read the sync directory "prdo": no such file or directory'}}}
  - wait: 22m
    then: 0s
    expect:
      records:
        acme-prod_us-east1_web: {state: Enrolled, features: {configmanagement: {health: Error, healthOverdue: null}}}
  - wait: 5m
    then: 0s
    expect:
      records:
        acme-prod_us-east1_web: {state: Enrolled, features: {configmanagement: {health: Error, healthOverdue: true}}, warnings: [configmanagement has not been healthy for over 30 minutes.]}
      logs: [{event: unhealthy, feature: configmanagement, health: Error}]
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/acme/config", secretType: none, policyDir: prod}}}}
    then: 8m
    expect:
      records:
        acme-prod_us-east1_web: {state: Enrolled, features: {configmanagement: {health: Healthy, healthMessage: null, healthOverdue: null}}, warnings: null}
