# A project that cannot be read (GKE refuses us) keeps its clusters and memberships, and the
# sweep goes on to the next.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
  - {id: acme-test, number: "300", parent: folders/42}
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
  - events: drop
    then: 0s
  - fault: {match: "GET .*container.*/projects/acme-prod/", status: 403}
    then: 0s
  - cluster: {project: acme-test, location: us-east1, name: api}
    then: 2h
    expect:
      records:
        acme-prod_us-east1_web: {state: Blocked, reason: PermissionDenied, membership: {name: projects/acme-fleet/locations/us-east1/memberships/web}}
        acme-test_us-east1_api: {state: Enrolled, reason: null, fix: null, membership: {outcome: Created}, features: {policycontroller: {outcome: Applied}}}
      memberships: [{name: projects/acme-fleet/locations/us-east1/memberships/web}, {name: projects/acme-fleet/locations/us-east1/memberships/api}]
  - fault: {clear: true}
expect:
  records: {acme-prod_us-east1_web: {state: Enrolled, reason: null, fix: null, membership: {outcome: Created}, features: {policycontroller: {outcome: Applied}}}}
