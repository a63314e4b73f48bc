# A message that names a policy that does not exist is noted, so that a typo is not silent.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
  - {id: acme-lab, number: "300", parent: folders/43}
folders: {"42": organizations/1, "43": folders/42}
given:
  - policy:
      id: prod
      doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}}
steps:
  - events: drop
    then: 2m
  - cluster: {project: acme-prod, location: europe-west4, name: web}
    then: 0s
  - wait: 7m
    then: 0s
  - event:
      specversion: "1.0"
      id: typo
      source: //pubsub.googleapis.com/projects/acme-fleet/topics/fleet-enroller
      type: google.cloud.pubsub.topic.v1.messagePublished
      data: {message: {messageId: typo, attributes: {policy: prdo}}}
    then: 2m
    expect:
      rejected: {typo: {messageId: typo}}
      records: {acme-prod_europe-west4_web: null}
