# A policy is deleted, and created again without its scope and paused. Removing a binding is a change like
# any other, so all six stay.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
hub: {unhealthy: [typo]}
given:
  - call: {method: POST, url: "https://gkehub.googleapis.com/v1/projects/acme-fleet/locations/global/scopes?scopeId=shop", body: {}}
  - cluster: {project: acme-prod, location: us-east1, name: web, count: 6}
  - policy:
      id: base
      doc: &base
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
  - policy:
      id: team
      doc:
        <<: *base
        fleet: {project: acme-fleet, scopes: [shop]}
steps:
  - wait: 20m
    expect:
      bindings: &six [{}, {}, {}, {}, {}, {}]
  - policy: {id: team, doc: null}
    then: 20m
  - policy:
      id: team
      doc:
        <<: *base
        rollout: {paused: true}
    then: 10m
expect:
  bindings: *six
