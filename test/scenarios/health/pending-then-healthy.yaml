# Applied is not healthy. The tick follows the feature until it is, and then stops.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme-fleet, name: configmanagement}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/acme/config", secretType: none, policyDir: prod}}}}
steps:
  - cluster: {project: acme-prod, location: us-east1, name: web, workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}
    then: 7m30s
    expect:
      records:
        acme-prod_us-east1_web: {state: Enrolled, features: {configmanagement: {outcome: Applied, health: Pending}}}
  - wait: 4m
    then: 0s
    expect:
      records:
        acme-prod_us-east1_web: {state: Enrolled, features: {configmanagement: {health: Healthy, healthMessage: null, healthOverdue: null}}}
  - wait: 10m
    then: 0s
    expect:
      records:
        acme-prod_us-east1_web: {nextAttemptAt: null}
