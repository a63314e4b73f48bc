# A pinned version is no longer supported. The record names the policy and the field,
# the other feature goes ahead, and a day passes without a retry storm.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme-fleet, name: servicemesh, fleetDefaultMemberConfig: {mesh: {management: MANAGEMENT_AUTOMATIC}}}
  - feature: {project: acme-fleet, name: configmanagement}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features:
          servicemesh: {management: MANAGEMENT_AUTOMATIC}
          configmanagement: {version: 1.15.1, configSync: {git: {syncRepo: "https://git.example/acme/config", secretType: none}}}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web, workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}
  - wait: 24h
expect:
  records:
    acme-prod_europe-west4_web:
      state: Blocked
      reason: SpecRejected
      fix: Correct features.configmanagement.version in policy prod.
      membership: {outcome: Created}
      features: {configmanagement: {reason: SpecRejected}, servicemesh: {outcome: SyncedToDefault}}
  features:
    - {name: projects/acme-fleet/locations/global/features/configmanagement, membershipSpecs: null}
    - membershipSpecs:
        projects/100/locations/europe-west4/memberships/web: {mesh: {management: MANAGEMENT_AUTOMATIC}}
