# A message may say it all in attributes. A misspelled dryRun is refused, not taken for a real run.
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
      data: {message: {messageId: typo, attributes: {project: acme-prod, dryRn: "true"}}}
    then: 2m
    expect:
      rejected: {typo: {}}
      records: {acme-prod_europe-west4_web: null}
  - event:
      specversion: "1.0"
      id: dry
      source: //pubsub.googleapis.com/projects/acme-fleet/topics/fleet-enroller
      type: google.cloud.pubsub.topic.v1.messagePublished
      data: {message: {messageId: dry, attributes: {project: acme-prod, dryRun: "true"}}}
    then: 2m
    expect:
      records: {acme-prod_europe-west4_web: {state: Planned}}
      memberships: []
  - event:
      specversion: "1.0"
      id: real
      source: //pubsub.googleapis.com/projects/acme-fleet/topics/fleet-enroller
      type: google.cloud.pubsub.topic.v1.messagePublished
      data: {message: {messageId: real, attributes: {cluster: acme-prod/europe-west4/web}}}
    then: 2m
    expect:
      records: {acme-prod_europe-west4_web: {state: Enrolled}}
      rejected: {dry: null, real: null}
