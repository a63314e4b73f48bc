# One push moves the repository in one policy and the directory in another. Either without the other is
# unhealthy, so each cluster must get both in one write.
env: {ENROLLER_FLEETS: '{"fleet-prod": ["folders/30"], "fleet-staging": ["folders/20"]}'}
projects:
  - {id: fleet-prod, number: "100", parent: organizations/1}
  - {id: fleet-staging, number: "101", parent: organizations/1}
  - {id: app, number: "200", parent: folders/30}
folders: {"20": organizations/1, "30": organizations/1}
hub:
  unhealthy: ["acme/new.*old-dir|old-dir.*acme/new|acme/old.*new-dir|new-dir.*acme/old"]
given:
  - feature: {project: fleet-prod, name: configmanagement}
  - policy:
      id: base
      doc: &base
        mode: enforce
        match: {folders: ["20", "30"]}
        features:
          configmanagement:
            configSync:
              git: &git {syncRepo: "https://git.example/acme/old", secretType: none}
  - policy:
      id: prod
      doc: &prod
        mode: enforce
        priority: 10
        match: {folders: ["30"]}
        fleet: {project: fleet-prod}
        features:
          configmanagement: {configSync: {git: {policyDir: old-dir}}}
  - project: {id: stg, number: "201", parent: folders/20}
  - feature: {project: fleet-staging, name: configmanagement}
  - policy:
      id: staging
      doc:
        mode: enforce
        priority: 10
        match: {folders: ["20"]}
        fleet: {project: fleet-staging}
steps:
  - cluster: {project: app, location: us-central1, name: p, count: 5}
  - cluster: {project: stg, location: us-central1, name: s, count: 10}
  - policy:
      id: base
      doc:
        <<: *base
        features:
          configmanagement: {configSync: {git: {<<: *git, syncRepo: "https://git.example/acme/new"}}}
    then: 0s
  - policy:
      id: prod
      doc:
        <<: *prod
        features:
          configmanagement: {configSync: {git: {policyDir: new-dir}}}
    then: 3h
expect:
  harmed: 0
  policyStatus:
    base: {rollout: {state: Complete}}
    prod: {rollout: {state: Complete}}
  features:
    - membershipSpecs:
        projects/100/locations/us-central1/memberships/p-001: &moved
          configmanagement: {configSync: {git: {syncRepo: "https://git.example/acme/new", policyDir: new-dir}}}
        projects/100/locations/us-central1/memberships/p-002: *moved
        projects/100/locations/us-central1/memberships/p-003: *moved
        projects/100/locations/us-central1/memberships/p-004: *moved
        projects/100/locations/us-central1/memberships/p-005: *moved
