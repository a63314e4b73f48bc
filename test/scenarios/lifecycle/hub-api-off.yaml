# With the Hub API off the fix is the command to run, and the cluster heals once it is on.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1, disabledServices: [gkehub.googleapis.com]}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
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
    then: 10m
    expect:
      records: {acme-prod_us-east1_web: {state: Blocked, reason: ServiceDisabled, fix: gcloud services enable gkehub.googleapis.com --project acme-fleet}}
      calls: [{status: 403}]
  - project: {id: acme-fleet, number: "100", parent: organizations/1}
    then: 20m
expect:
  records: {acme-prod_us-east1_web: {state: Enrolled, reason: null, fix: null, membership: {outcome: Created}, features: {policycontroller: {outcome: Applied}}}}
