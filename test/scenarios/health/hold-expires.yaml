# A cluster on hold is not registered until the hold runs out.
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
  - document: {path: holds/acme-prod_us-east1_web, doc: {for: 40m, reason: incident}}
    then: 0s
  - cluster: {project: acme-prod, location: us-east1, name: web, workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}
    then: 38m
    expect:
      records:
        acme-prod_us-east1_web: {state: Skipped, reason: OnHold}
      memberships: []
  - wait: 8m
    then: 0s
    expect:
      records:
        acme-prod_us-east1_web: {state: Enrolled, features: {configmanagement: {outcome: Applied}}}
