# A hold keeps an edit off a cluster through a re-trigger and a sweep. Deleting it is noticed within ten minutes.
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
    then: 15m
  - document: {path: holds/acme-prod_us-east1_web, doc: {for: 4h, reason: incident}}
    then: 0s
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/acme/config", secretType: none, policyDir: prod-v2}}}}
    then: 5m
  - publish: acme-prod/us-east1/web
    then: 70m
    expect:
      records:
        acme-prod_us-east1_web: {state: Skipped, reason: OnHold}
      features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {policyDir: prod}}}}}}]
  - document: {path: holds/acme-prod_us-east1_web, doc: null}
    then: 11m
    expect:
      records:
        acme-prod_us-east1_web: {state: Enrolled, revisions: {prod: 2}}
      features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: {policyDir: prod-v2}}}}}}]
