# The scenario behind "enroller demo". "enroller simulate" runs it too.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
  - {id: acme-lab, number: "300", parent: organizations/1}
folders: {"42": organizations/1}
hub: {unhealthy: [clustres]}
given:
  - feature:
      project: acme-fleet
      name: servicemesh
      fleetDefaultMemberConfig: {mesh: {management: MANAGEMENT_AUTOMATIC}}
  - feature: {project: acme-fleet, name: configmanagement}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {labels: {env: prod}}
        fleet: {project: acme-fleet}
        features:
          servicemesh: {management: MANAGEMENT_AUTOMATIC}
          configmanagement:
            configSync:
              git: {syncRepo: "https://git.example/acme/config", policyDir: "clusters/{name}", secretType: none}
steps:
  # Registered after its creation, so the fleet default does not reach it unasked.
  - cluster:
      project: acme-prod
      location: europe-west4
      name: web
      resourceLabels: {env: prod}
      workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}
  # Born in the fleet, so it has the default already.
  - cluster:
      project: acme-prod
      location: us-central1
      name: api
      resourceLabels: {env: prod}
      workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}
      fleet: {project: acme-fleet}
  # The right label, in a project that may not join.
  - cluster:
      project: acme-lab
      location: us-east1
      name: scratch
      resourceLabels: {env: prod}
  # A typo in the directory: a valid policy, which would prune every cluster's workloads.
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {labels: {env: prod}}
        fleet: {project: acme-fleet}
        features:
          servicemesh: {management: MANAGEMENT_AUTOMATIC}
          configmanagement:
            configSync:
              git: {syncRepo: "https://git.example/acme/config", policyDir: "clustres/{name}", secretType: none}
expect:
  policyStatus:
    prod: {rollout: {state: Halted, reached: 1, total: 2}}
  records:
    acme-prod_europe-west4_web:
      state: Enrolled
      membership: {outcome: Created}
      features: {servicemesh: {outcome: SyncedToDefault}, configmanagement: {outcome: Applied}}
    acme-prod_us-central1_api:
      state: Enrolled
      membership: {outcome: Adopted}
      features: {servicemesh: {outcome: CoveredByDefault}, configmanagement: {outcome: Applied}}
    acme-lab_us-east1_scratch: {state: Blocked, reason: FleetNotAllowed}
