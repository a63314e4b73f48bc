# A GDC member leaves and joins again between two sweeps, and gets its features again.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme-fleet, name: policycontroller}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {projects: [acme-fleet]}
        fleet: {project: acme-fleet}
        features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120"}}}
steps:
  - member: {project: acme-fleet, location: us-east1, name: edge-1}
    then: 15m
  - events: drop
    then: 0s
  - call: {method: DELETE, url: "https://gkehub.googleapis.com/v1/projects/acme-fleet/locations/us-east1/memberships/edge-1"}
    then: 1m
  - events: deliver
    then: 0s
  - member: {project: acme-fleet, location: us-east1, name: edge-1}
    then: 3m
expect:
  records: {member_acme-fleet_us-east1_edge-1: {state: Enrolled, features: {policycontroller: {outcome: Applied}}}}
  features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/edge-1: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120"}}}}}]
