# The healthy state of the spec before says nothing about a new write.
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
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/acme/config", secretType: none, policyDir: prod}}}}
steps:
  - cluster: {project: acme-prod, location: us-east1, name: web, workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}
    then: 15m
    expect:
      records:
        acme-prod_us-east1_web: {state: Enrolled, features: {configmanagement: {health: Healthy}}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/acme/config", secretType: none, policyDir: prdo}}}}
    then: 2m30s
    expect:
      records:
        acme-prod_us-east1_web: {state: Enrolled, features: {configmanagement: {outcome: Applied, health: Pending}}, revisions: {prod: 2}}
  - wait: 4m
    then: 0s
    expect:
      records:
        acme-prod_us-east1_web: {state: Enrolled, features: {configmanagement: {health: Error}}}
