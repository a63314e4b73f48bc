# A GDC member that matches gets its features, and one that does not is left alone. Its
# removal is recorded. No sweep is needed.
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
        match: {projects: [acme-fleet], locations: [us-*], labels: {site: store}}
        fleet: {project: acme-fleet}
        features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120"}}}
steps:
  - wait: 5m
    then: 0s
  - member: {project: acme-fleet, location: us-east1, name: lab-1, labels: {site: lab}}
    then: 0s
  - member: {project: acme-fleet, location: us-east1, name: edge-1, labels: {site: store}}
    then: 3m
    expect:
      records:
        member_acme-fleet_us-east1_edge-1: {state: Enrolled, membership: {outcome: Adopted}, features: {policycontroller: {outcome: Applied}}}
        member_acme-fleet_us-east1_lab-1: {state: Skipped, reason: NoMatchingPolicy}
      history: {member_acme-fleet_us-east1_edge-1: [{trigger: membership created}]}
      features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/edge-1: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120"}}}, projects/100/locations/us-east1/memberships/lab-1: null}}]
  - call: {method: DELETE, url: "https://gkehub.googleapis.com/v1/projects/acme-fleet/locations/us-east1/memberships/edge-1"}
    then: 0s
  - call: {method: DELETE, url: "https://gkehub.googleapis.com/v1/projects/acme-fleet/locations/us-east1/memberships/lab-1"}
    then: 3m
expect:
  records:
    member_acme-fleet_us-east1_edge-1: {state: Removed}
    member_acme-fleet_us-east1_lab-1: {state: Removed}
  memberships: []
