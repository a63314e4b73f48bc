# No event tells of a deleted membership or an edited spec. The sweep makes the membership
# again, and reports the edit as a conflict.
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
  - cluster: {project: acme-prod, location: us-east1, name: web}
    then: 20m
    expect: {records: {acme-prod_us-east1_web: {state: Enrolled, reason: null, fix: null, membership: {outcome: Created}, features: {policycontroller: {outcome: Applied}}}}}
  - cluster: {project: acme-prod, location: us-east1, name: api}
    then: 20m
  - events: drop
    then: 0s
  - call: {method: DELETE, url: "https://gkehub.googleapis.com/v1/projects/acme-fleet/locations/us-east1/memberships/web"}
    then: 0s
  - edit: {membership: projects/acme-fleet/locations/us-east1/memberships/api, feature: policycontroller, set: {policyControllerHubConfig.auditIntervalSeconds: "30"}}
    then: 1h
expect:
  records:
    acme-prod_us-east1_web: {state: Enrolled, reason: null, fix: null, membership: {outcome: Created}, features: {policycontroller: {outcome: Applied}}}
    acme-prod_us-east1_api: {state: Blocked, reason: FeatureConflict}
  history: {acme-prod_us-east1_web: [{trigger: sweep}]}
  features:
    - membershipSpecs:
        projects/100/locations/us-east1/memberships/web: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120"}}}
        projects/100/locations/us-east1/memberships/api: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "30"}}}
