# One cluster with a spec that we wrote, two fleet defaults that we synced, and a binding that we made.
projects: [{id: acme, number: "100"}]
hub: {origin: set}
given:
  - feature: {project: acme, name: configmanagement}
  - feature: {project: acme, name: servicemesh, fleetDefaultMemberConfig: {mesh: {management: MANAGEMENT_AUTOMATIC}}}
  - feature:
      project: acme
      name: policycontroller
      fleetDefaultMemberConfig: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "90"}}}
  - call: {method: POST, url: "https://gkehub.googleapis.com/v1/projects/acme/locations/global/scopes?scopeId=shop", body: {}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        fleet: {scopes: [shop]}
        features:
          configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v1}}}
          servicemesh: {management: MANAGEMENT_AUTOMATIC}
          policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "90"}}
steps:
  - cluster: {project: acme, location: us-east1, name: web, workloadIdentityConfig: {workloadPool: acme.svc.id.goog}}
    expect:
      records:
        acme_us-east1_web: {state: Enrolled, features: {configmanagement: {outcome: Applied}, servicemesh: {outcome: SyncedToDefault}, policycontroller: {outcome: SyncedToDefault}}}
