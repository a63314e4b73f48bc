# A 404 from Resource Manager and for the list of clusters is not taken for a deleted
# cluster.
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
  - fault: {match: "GET .*(container.*/projects/acme-prod/locations/-/|cloudresourcemanager.*/projects/(acme-prod|200))", status: 404}
    then: 2h
    expect:
      records: {acme-prod_us-east1_web: {membership: {name: projects/acme-fleet/locations/us-east1/memberships/web}}}
      memberships: [{name: projects/acme-fleet/locations/us-east1/memberships/web}]
  - fault: {clear: true}
expect:
  records: {acme-prod_us-east1_web: {state: Enrolled, reason: null, fix: null, membership: {outcome: Created}, features: {policycontroller: {outcome: Applied}}}}
