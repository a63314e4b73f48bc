# The mesh needs Workload Identity, which the cluster lacks. The other feature goes
# ahead, and the mesh follows once the cluster has a pool.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme-fleet, name: servicemesh, fleetDefaultMemberConfig: {mesh: {management: MANAGEMENT_AUTOMATIC}}}
  - feature: {project: acme-fleet, name: policycontroller}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features:
          servicemesh: {management: MANAGEMENT_AUTOMATIC}
          policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 120}}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web}
    expect:
      records:
        acme-prod_europe-west4_web:
          state: Blocked
          reason: WorkloadIdentityRequired
          features: {servicemesh: {reason: WorkloadIdentityRequired}, policycontroller: {outcome: Applied}}
      memberships: [{authority: null}]
  - call:
      method: PUT
      url: https://container.googleapis.com/v1/projects/acme-prod/locations/europe-west4/clusters/web
      body: {update: {desiredWorkloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}}
    then: 2h
expect:
  records:
    acme-prod_europe-west4_web:
      state: Enrolled
      membership: {outcome: Created}
      features: {servicemesh: {outcome: SyncedToDefault}, policycontroller: {outcome: Applied}}
  memberships:
    - authority: {issuer: "https://container.googleapis.com/v1/projects/acme-prod/locations/europe-west4/clusters/web"}
