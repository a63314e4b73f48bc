# A new label is noticed by its own event, before the next sweep.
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
        match: {labels: {env: prod}}
        fleet: {project: acme-fleet}
        features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120"}}}
steps:
  - cluster: {project: acme-prod, location: us-east1, name: web}
    then: 10m
    expect: {records: {acme-prod_us-east1_web: {state: Skipped, reason: NoMatchingPolicy}}, memberships: []}
  - call: {method: POST, url: "https://container.googleapis.com/v1/projects/acme-prod/locations/us-east1/clusters/web:setResourceLabels", body: {resourceLabels: {env: prod}}}
    then: 4m
expect:
  records: {acme-prod_us-east1_web: {state: Enrolled, reason: null, fix: null, membership: {outcome: Created}, features: {policycontroller: {outcome: Applied}}}}
  history: {acme-prod_us-east1_web: [{trigger: labels changed}]}
