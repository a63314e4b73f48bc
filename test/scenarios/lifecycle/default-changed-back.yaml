# The sweep follows a default whose event was lost. A change back to the old one is still
# noticed by its event.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme-fleet, name: policycontroller, fleetDefaultMemberConfig: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120"}}}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features: {policycontroller: {}}
        followDefaults: true
steps:
  - cluster: {project: acme-prod, location: us-east1, name: web}
    then: 20m
  - events: drop
    then: 0s
  - feature: {project: acme-fleet, name: policycontroller, fleetDefaultMemberConfig: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120", logDeniesEnabled: true}}}}
    then: 50m
    expect: {features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120", logDeniesEnabled: true}}}}}]}
  - events: deliver
    then: 0s
  - feature: {project: acme-fleet, name: policycontroller, fleetDefaultMemberConfig: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: "120"}}}}
    then: 10m
expect:
  features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {policycontroller: {policyControllerHubConfig: {logDeniesEnabled: null}}}}}]
