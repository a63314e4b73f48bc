# An AI zone's name ends in more than one letter. A cluster there matches its region,
# and its membership is kept in that region.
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
        match: {locations: [us-central1]}
        fleet: {project: acme-fleet}
steps:
  - cluster: {project: acme-prod, location: us-central1-ai1a, name: train}
expect:
  records:
    acme-prod_us-central1-ai1a_train:
      state: Enrolled
      membership: {name: projects/acme-fleet/locations/us-central1/memberships/train, outcome: Created}
