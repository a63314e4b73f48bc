# The delete event is lost, so the new cluster's event has our stale membership replaced.
# The delete event then comes late, and does no harm.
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
  - events: drop
    then: 0s
  - call: {method: DELETE, url: "https://container.googleapis.com/v1/projects/acme-prod/locations/us-east1/clusters/web"}
    then: 5m
    expect: {memberships: [{name: projects/acme-fleet/locations/us-east1/memberships/web}]}
  - events: deliver
    then: 0s
  - cluster: {project: acme-prod, location: us-east1, name: web}
    then: 10m
    expect:
      records: {acme-prod_us-east1_web: {state: Enrolled, reason: null, fix: null, membership: {outcome: Created}, features: {policycontroller: {outcome: Applied}}}}
      features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120"}}}}}]
      calls: [{method: DELETE, status: 200}, {method: POST, status: 200}, {method: POST, status: 200}]
  - event:
      specversion: "1.0"
      id: late
      source: //cloudaudit.googleapis.com/projects/acme-prod/logs/activity
      type: google.cloud.audit.log.v1.written
      data:
        operation: {last: true}
        protoPayload:
          serviceName: container.googleapis.com
          methodName: google.container.v1.ClusterManager.DeleteCluster
          resourceName: projects/acme-prod/locations/us-east1/clusters/web
    then: 0s
expect:
  records: {acme-prod_us-east1_web: {state: Enrolled, reason: null, fix: null, membership: {outcome: Created}, features: {policycontroller: {outcome: Applied}}}}
  memberships: [{name: projects/acme-fleet/locations/us-east1/memberships/web, state: {code: READY}}]
