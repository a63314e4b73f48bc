# A new write gets a deadline of its own, although the spec before it was overdue.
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
    then: 45m
    expect:
      records:
        acme-prod_us-east1_web: {state: Enrolled, features: {configmanagement: {healthOverdue: true}}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/acme/config", secretType: none, policyDir: prod}}}}
    then: 2m30s
    expect:
      records:
        acme-prod_us-east1_web: {state: Enrolled, features: {configmanagement: {health: Pending, healthOverdue: null}}, revisions: {prod: 2}}
  - wait: 5m
    then: 0s
    expect:
      records:
        acme-prod_us-east1_web: {state: Enrolled, features: {configmanagement: {health: Healthy}}}
