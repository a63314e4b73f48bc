# A lightweight member can have no feature and no fleet Workload Identity, so nothing is sent until it is converted.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme-fleet, name: servicemesh}
  - policy: {id: main, doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}, features: {servicemesh: {management: automatic}}}}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web, autopilot: {enabled: true}, fleet: {project: acme-fleet, membershipType: LIGHTWEIGHT}}
    then: 1h
    expect:
      records:
        acme-prod_europe-west4_web:
          state: Blocked
          reason: LightweightMembership
          fix: gcloud container clusters update web --location europe-west4 --project acme-prod --unset-membership-type
          membership: {outcome: Adopted}
          features: {servicemesh: {outcome: Blocked, reason: LightweightMembership}}
      memberships: [{membershipType: LIGHTWEIGHT, authority: null}]
  - call:
      method: PUT
      url: https://container.googleapis.com/v1/projects/acme-prod/locations/europe-west4/clusters/web
      body: {update: {desiredFleet: {project: acme-fleet, membershipType: MEMBERSHIP_TYPE_UNSPECIFIED}}}
expect:
  records:
    acme-prod_europe-west4_web: {state: Enrolled, features: {servicemesh: {outcome: Applied, health: Healthy}}}
