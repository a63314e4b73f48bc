# After a long wait, an upgrade that sends no event is still noticed.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        cluster: {minMasterVersion: "1.31"}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web, initialClusterVersion: 1.30.9-gke.1200}
    then: 26h
    expect:
      records: {acme-prod_europe-west4_web: {state: Waiting, reason: VersionBelowMinimum, membership: null}}
      memberships: []
  - events: drop
  - call:
      method: PUT
      url: https://container.googleapis.com/v1/projects/acme-prod/locations/europe-west4/clusters/web
      body: {update: {desiredMasterVersion: 1.31.0-gke.1}}
    then: 70m
    expect:
      records: {acme-prod_europe-west4_web: {state: Enrolled, reason: null, membership: {outcome: Created}}}
      memberships: [{name: projects/acme-fleet/locations/europe-west4/memberships/web}]
