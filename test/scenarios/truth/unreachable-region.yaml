# Hub cannot reach one region. Its members wait, and are not taken for absent. All others are enrolled and edited.
projects:
  - {id: acme, number: '100'}
given:
  - feature: {project: acme, name: configmanagement}
  - cluster: {project: acme, location: us-east1, name: cut-off}
  - cluster: {project: acme, location: europe-west4, name: old}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: one}}}}
steps:
  - wait: 1h
  - {fault: {unreachable: us-east1}, then: 0s}
  - {cluster: {project: acme, location: us-east1-b, name: new-cut-off}, then: 0s}
  - cluster: {project: acme, location: europe-west4-a, name: new}
    expect:
      records:
        acme_europe-west4-a_new: {state: Enrolled}
        acme_us-east1-b_new-cut-off: {state: Retrying, reason: ApiError, membership: null}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: two}}}}
    then: 90m
    expect:
      records:
        acme_europe-west4_old: {state: Enrolled}
        acme_us-east1_cut-off: {state: Retrying, reason: ApiError, membership: {outcome: Created}}
      features:
        - membershipSpecs:
            projects/100/locations/europe-west4/memberships/old: {configmanagement: {configSync: {git: {policyDir: two}}}}
            projects/100/locations/europe-west4/memberships/new: {configmanagement: {configSync: {git: {policyDir: two}}}}
            projects/100/locations/us-east1/memberships/cut-off: {configmanagement: {configSync: {git: {policyDir: one}}}}
  - {fault: {clear: true}, then: 90m}
expect:
  records:
    acme_us-east1_cut-off: {state: Enrolled}
    acme_us-east1-b_new-cut-off: {state: Enrolled}
  features:
    - membershipSpecs:
        projects/100/locations/us-east1/memberships/cut-off: {configmanagement: {configSync: {git: {policyDir: two}}}}
        projects/100/locations/us-east1/memberships/new-cut-off: {configmanagement: {configSync: {git: {policyDir: two}}}}
