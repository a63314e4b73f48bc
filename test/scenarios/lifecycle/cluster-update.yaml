# Turning on Workload Identity is noticed by its own event, before the next recheck.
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
        fleet: {project: acme-fleet, workloadIdentity: true}
        features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120"}}}
steps:
  - cluster: {project: acme-prod, location: us-east1, name: web}
    then: 40m
    expect: {records: {acme-prod_us-east1_web: {state: Blocked, reason: WorkloadIdentityRequired}}}
  - call: {method: PUT, url: "https://container.googleapis.com/v1/projects/acme-prod/locations/us-east1/clusters/web", body: {update: {desiredWorkloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}}}
    then: 3m
expect:
  records: {acme-prod_us-east1_web: {state: Enrolled, reason: null, fix: null, membership: {outcome: Created}, features: {policycontroller: {outcome: Applied}}}}
  history: {acme-prod_us-east1_web: [{trigger: cluster updated}]}
  memberships: [{authority: {issuer: "https://container.googleapis.com/v1/projects/acme-prod/locations/us-east1/clusters/web"}}]
