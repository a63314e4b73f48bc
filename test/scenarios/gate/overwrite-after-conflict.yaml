# People have set every cluster's directory, so a mistyped edit writes nothing. Adding onConflict: overwrite
# changes no setting but makes every cluster due, and only the first is written.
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
  - edit: &theirs
      feature: configmanagement
      set: {configSync.git.policyDir: theirs}
      membership: projects/acme-fleet/locations/us-east1/memberships/web-001
    then: 0s
  - edit:
      <<: *theirs
      membership: projects/acme-fleet/locations/us-east1/memberships/web-002
    then: 0s
  - edit:
      <<: *theirs
      membership: projects/acme-fleet/locations/us-east1/memberships/web-003
    then: 0s
  - edit:
      <<: *theirs
      membership: projects/acme-fleet/locations/us-east1/memberships/web-004
    then: 0s
  - edit:
      <<: *theirs
      membership: projects/acme-fleet/locations/us-east1/memberships/web-005
    then: 0s
  - edit:
      <<: *theirs
      membership: projects/acme-fleet/locations/us-east1/memberships/web-006
    then: 0s
  - policy:
      id: prod
      doc: &mistyped
        <<: *prod
        features:
          configmanagement: {configSync: {git: {<<: *git, policyDir: typo}}}
    then: 15m
    expect:
      harmed: 0
  - policy:
      id: prod
      doc: {<<: *mistyped, onConflict: overwrite}
    then: 60m
expect:
  harmed: 1
  policyStatus:
    prod: {rollout: {state: Halted}}
