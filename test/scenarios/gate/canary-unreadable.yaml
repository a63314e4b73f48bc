# The first cluster can no longer be read just after a good write, so it proves nothing. Another stands in
# for it, and the rollout reaches the rest.
# By name alone, web-004 goes first.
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
  - policy:
      id: prod
      doc:
        <<: *prod
        features:
          configmanagement: {configSync: {git: {<<: *git, policyDir: v2}}}
    then: 130s
    expect:
      features:
        - membershipSpecs:
            projects/100/locations/us-east1/memberships/web-001: &good {configmanagement: {configSync: {git: {policyDir: good}}}}
            projects/100/locations/us-east1/memberships/web-002: *good
            projects/100/locations/us-east1/memberships/web-003: *good
            projects/100/locations/us-east1/memberships/web-004: {configmanagement: {configSync: {git: {policyDir: v2}}}}
            projects/100/locations/us-east1/memberships/web-005: *good
            projects/100/locations/us-east1/memberships/web-006: *good
  - fault: {match: "GET .*web-004", status: 403, times: 100000}
    then: 5h
expect:
  harmed: 0
  policyStatus:
    prod: {rollout: {state: Complete}}
  features:
    - membershipSpecs:
        projects/100/locations/us-east1/memberships/web-001: &v2 {configmanagement: {configSync: {git: {policyDir: v2}}}}
        projects/100/locations/us-east1/memberships/web-002: *v2
        projects/100/locations/us-east1/memberships/web-003: *v2
        projects/100/locations/us-east1/memberships/web-004: *v2
        projects/100/locations/us-east1/memberships/web-005: *v2
        projects/100/locations/us-east1/memberships/web-006: *v2
