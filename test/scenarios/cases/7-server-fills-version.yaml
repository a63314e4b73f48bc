# The policy sets no version and the server fills one in. That is no difference, so a
# second trigger writes nothing.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme-fleet, name: configmanagement}
  - feature: {project: acme-fleet, name: policycontroller}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features:
          configmanagement: {configSync: {git: {syncRepo: "https://git.example/acme/config", secretType: none}}}
          policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 120}}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web}
  - publish: acme-prod/europe-west4/web
expect:
  records:
    acme-prod_europe-west4_web:
      state: Enrolled
      membership: {outcome: Created}
      features: {configmanagement: {outcome: Applied}, policycontroller: {outcome: Applied}}
  features:
    - membershipSpecs:
        projects/100/locations/europe-west4/memberships/web: {configmanagement: {version: 1.22.2}}
  calls:
    - body: {spec: {configmanagement: {version: null}}}
