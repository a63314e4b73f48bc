# A message that makes no sense is acknowledged and noted, and reaches no cluster.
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
      id: empty
      source: //pubsub.googleapis.com/projects/acme-fleet/topics/fleet-enroller
      type: google.cloud.pubsub.topic.v1.messagePublished
      data: {message: {messageId: empty, attributes: {}}}
    then: 2m
    expect:
      rejected: {empty: {messageId: empty}}
  - event:
      specversion: "1.0"
      id: two
      source: //pubsub.googleapis.com/projects/acme-fleet/topics/fleet-enroller
      type: google.cloud.pubsub.topic.v1.messagePublished
      data: {message: {messageId: two, attributes: {project: acme-prod, all: "true"}}}
    then: 2m
    expect:
      rejected: {two: {messageId: two}}
  - event:
      specversion: "1.0"
      id: settings
      source: //pubsub.googleapis.com/projects/acme-fleet/topics/fleet-enroller
      type: google.cloud.pubsub.topic.v1.messagePublished
      data: {message: {messageId: settings, attributes: {cluster: acme-prod/europe-west4/web, fleet: acme-lab}}}
    then: 2m
    expect:
      rejected: {settings: {messageId: settings}}
  - event:
      specversion: "1.0"
      id: short
      source: //pubsub.googleapis.com/projects/acme-fleet/topics/fleet-enroller
      type: google.cloud.pubsub.topic.v1.messagePublished
      data: {message: {messageId: short, attributes: {cluster: web}}}
    then: 2m
    expect:
      rejected: {short: {messageId: short}}
  - event:
      specversion: "1.0"
      id: not-all
      source: //pubsub.googleapis.com/projects/acme-fleet/topics/fleet-enroller
      type: google.cloud.pubsub.topic.v1.messagePublished
      data: {message: {messageId: not-all, attributes: {all: "false"}}}
    then: 2m
    expect:
      rejected: {not-all: {messageId: not-all}}
  - event:
      specversion: "1.0"
      id: maybe
      source: //pubsub.googleapis.com/projects/acme-fleet/topics/fleet-enroller
      type: google.cloud.pubsub.topic.v1.messagePublished
      data: {message: {messageId: maybe, attributes: {all: "true", dryRun: maybe}}}
    then: 2m
    expect:
      rejected: {maybe: {messageId: maybe}}
  - publish: hello there
    then: 1m
  - publish: '{"all": tru'
    then: 1m
  - publish: {all: true, mode: enforce}
    then: 1m
    expect:
      records: {acme-prod_europe-west4_web: null}
      memberships: []
      deadLetters: []
