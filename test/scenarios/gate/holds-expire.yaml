# Every cluster is on hold when a mistyped edit goes live. The holds end together, and the edit still starts
# at one cluster.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
hub: {unhealthy: [typo]}
given:
  - feature: {project: acme-fleet, name: configmanagement}
  - cluster: {project: acme-prod, location: us-east1, name: web, count: 6}
  - policy:
      id: prod
      doc: &prod
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features:
          configmanagement:
            configSync:
              git: &git {syncRepo: "https://git.example/acme/config", secretType: none, policyDir: good}
steps:
  - wait: 20m
  - {document: {path: holds/acme-prod_us-east1_web-001, doc: &freeze {for: 2h, reason: freeze}}, then: 0s}
  - {document: {path: holds/acme-prod_us-east1_web-002, doc: *freeze}, then: 0s}
  - {document: {path: holds/acme-prod_us-east1_web-003, doc: *freeze}, then: 0s}
  - {document: {path: holds/acme-prod_us-east1_web-004, doc: *freeze}, then: 0s}
  - {document: {path: holds/acme-prod_us-east1_web-005, doc: *freeze}, then: 0s}
  - {document: {path: holds/acme-prod_us-east1_web-006, doc: *freeze}, then: 0s}
  - policy:
      id: prod
      doc:
        <<: *prod
        features:
          configmanagement: {configSync: {git: {<<: *git, policyDir: typo}}}
    then: 150m
expect:
  harmed: 1
  policyStatus:
    prod: {rollout: {state: Halted}}
