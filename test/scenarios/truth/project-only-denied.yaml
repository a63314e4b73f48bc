# GKE refuses a project that is shut down as it does one that we may not read. Its refusal alone frees nothing.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme-fleet, name: servicemesh}
  - policy: {id: main, doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}, features: {servicemesh: {management: automatic}}}}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web, autopilot: {enabled: true}}
  - fault: {match: 'GET .*container.*/projects/acme-prod/', status: 403, message: Permission denied on resource project acme-prod., times: 9999}
    then: 27h
expect:
  records:
    acme-prod_europe-west4_web: {state: Blocked, reason: PermissionDenied}
  memberships: [{name: projects/acme-fleet/locations/europe-west4/memberships/web}]
