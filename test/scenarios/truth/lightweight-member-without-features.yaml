# A lightweight member is enrolled if its policies ask for nothing that it cannot have. It gets no fleet default.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme-fleet, name: servicemesh, fleetDefaultMemberConfig: {mesh: {management: MANAGEMENT_AUTOMATIC}}}
  - policy: {id: main, doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}}}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web, autopilot: {enabled: true}, fleet: {project: acme-fleet, membershipType: LIGHTWEIGHT}}
expect:
  records:
    acme-prod_europe-west4_web: {state: Enrolled, features: null}
  features: [{membershipSpecs: null}]
