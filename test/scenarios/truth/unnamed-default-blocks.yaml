# The mesh's fleet default needs Workload Identity, which these clusters lack. No policy mentions the mesh, so the
# record says where the need comes from. Each way out works.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme-fleet, name: servicemesh, fleetDefaultMemberConfig: {mesh: {management: MANAGEMENT_AUTOMATIC}}}
  - policy: {id: main, doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}}}
steps:
  - cluster: {project: acme-prod, location: us-east1, name: web, count: 3}
    expect:
      records:
        acme-prod_us-east1_web-001:
          state: Blocked
          reason: WorkloadIdentityRequired
          message: No policy names servicemesh, so the cluster follows its default in fleet acme-fleet. Fleet Workload Identity is needed, and the cluster has no workload pool.
          fix: >-
            To stop following the fleet default for servicemesh, set features.servicemesh.management to MANAGEMENT_NOT_INSTALLED
            in a policy for this cluster, or remove the default from the fleet. Otherwise:
            gcloud container clusters update web-001 --location us-east1 --project acme-prod --workload-pool acme-prod.svc.id.goog
  - policy: {id: no-mesh, doc: {mode: enforce, priority: 1, match: {projects: [acme-prod], names: [web-001]}, features: {servicemesh: {management: MANAGEMENT_NOT_INSTALLED}}}}
    expect: {records: {acme-prod_us-east1_web-001: {state: Enrolled}, acme-prod_us-east1_web-002: {state: Blocked}}}
  - policy: {id: no-identity, doc: {mode: enforce, priority: 1, match: {projects: [acme-prod], names: [web-002]}, fleet: {workloadIdentity: false}}}
    expect: {records: {acme-prod_us-east1_web-002: {state: Enrolled}, acme-prod_us-east1_web-003: {state: Blocked}}}
  - feature: {project: acme-fleet, name: servicemesh}
expect:
  records:
    acme-prod_us-east1_web-003: {state: Enrolled}
