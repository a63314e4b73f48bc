# Two first clusters enable one feature together. Both succeed, and it gets no default.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
function: {instances: 2, latency: 200ms}
given:
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet, enableFeatures: true}
        features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120"}}}
steps:
  - cluster: {project: acme-prod, location: us-east1, name: web}
    then: 0s
  - cluster: {project: acme-prod, location: us-east1, name: api}
    then: 12m
expect:
  records: {acme-prod_us-east1_web: {state: Enrolled, reason: null, fix: null, membership: {outcome: Created}, features: {policycontroller: {outcome: Applied}}}, acme-prod_us-east1_api: {state: Enrolled, reason: null, fix: null, membership: {outcome: Created}, features: {policycontroller: {outcome: Applied}}}}
  calls: [{method: POST, status: 409}]
  features: [{fleetDefaultMemberConfig: null, membershipSpecs: {projects/100/locations/us-east1/memberships/web: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120"}}}, projects/100/locations/us-east1/memberships/api: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120"}}}}}]
