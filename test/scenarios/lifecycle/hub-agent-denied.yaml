# The 403 about Hub's service agent is retried for a while, then Blocked with the grant to
# make. It heals once that is made.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42, noHubAgentGrant: true}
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
  - cluster: {project: acme-prod, location: us-east1, name: web}
    then: 9m
    expect: {records: {acme-prod_us-east1_web: {state: Retrying, reason: ApiError}}, calls: [{method: POST, status: 403}, {method: POST, status: 403}]}
  - wait: 15m
    then: 0s
    expect:
      records:
        acme-prod_us-east1_web:
          state: Blocked
          reason: PermissionDenied
          fix: >-
            gcloud projects add-iam-policy-binding acme-prod --member serviceAccount:service-100@gcp-sa-gkehub.iam.gserviceaccount.com
            --role roles/gkehub.serviceAgent &&
            gcloud projects add-iam-policy-binding acme-prod --member serviceAccount:service-100@gcp-sa-gkehub.iam.gserviceaccount.com
            --role roles/gkehub.crossProjectServiceAgent
      memberships: []
  - project: {id: acme-prod, number: "200", parent: folders/42}
    then: 20m
expect:
  records: {acme-prod_us-east1_web: {state: Enrolled, reason: null, fix: null, membership: {outcome: Created}, features: {policycontroller: {outcome: Applied}}}}
