# A policy becomes a dry run in the middle of its rollout, above one that names the same feature.
# The records go on showing how the feature runs, and why nothing is written.
projects:
  - {id: acme, number: '100'}
hub: {unhealthy: [typo]}
given:
  - feature: {project: acme, name: configmanagement}
  - policy: {id: base, doc: {mode: enforce, match: {all: true}, features: {configmanagement: {version: 1.19.2}}}}
  - policy:
      id: team
      doc:
        mode: enforce
        priority: 5
        match: {all: true}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/team", secretType: none}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web, count: 2}
    then: 20m
  - policy:
      id: team
      doc:
        mode: enforce
        priority: 5
        match: {all: true}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/team", secretType: none, policyDir: next}}}}
    then: 6m
  - policy:
      id: team
      doc:
        mode: dryRun
        priority: 5
        match: {all: true}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/team", secretType: none, policyDir: next}}}}
    then: 1h
    expect:
      records:
        acme_us-east1_web-001: {health: Healthy}
        acme_us-east1_web-002: {health: Healthy}
  - edit: {membership: projects/acme/locations/us-east1/memberships/web-001, feature: configmanagement, set: {configSync.git.policyDir: typo}}
    then: 2h
  - edit: {membership: projects/acme/locations/us-east1/memberships/web-002, feature: configmanagement, set: {configSync.git.policyDir: typo}}
    then: 2h
expect:
  records:
    acme_us-east1_web-001: {health: Error, features: {configmanagement: {outcome: Unmanaged, reason: PolicyInDryRun}}}
    acme_us-east1_web-002: {health: Error, features: {configmanagement: {outcome: Unmanaged, reason: PolicyInDryRun}}}
