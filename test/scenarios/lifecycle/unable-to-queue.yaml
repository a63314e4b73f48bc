# Hub's 409 for a busy feature is retried until it passes.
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
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120"}}}
steps:
  - fault: {match: "^(POST|PATCH) .*policycontroller", status: 409, message: unable to queue the operation, times: 4}
    then: 0s
  - cluster: {project: acme-prod, location: us-east1, name: web}
    then: 15m
expect:
  records: {acme-prod_us-east1_web: {state: Enrolled, reason: null, fix: null, membership: {outcome: Created}, features: {policycontroller: {outcome: Applied}}}}
  calls: [{status: 409}, {status: 409}, {status: 409}, {status: 409}]
  features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120"}}}}}]
