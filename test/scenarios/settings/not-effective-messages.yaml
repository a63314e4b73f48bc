# Each person's message repeats the write once, however often it is delivered.
# Three writes are ignored, so one too many would end Enrolled too soon.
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
        cluster:
          allowNodeRecreation: true
          containerdConfig: {privateRegistryAccessConfig: {enabled: true, certificateAuthorityDomainConfig: [{fqdns: [registry.example], gcpSecretManagerCertificateConfig: {secretUri: projects/100/secrets/ca/versions/1}}]}}
steps:
  - fault: {match: "^PUT https://container", times: 3, ignore: true}
  - cluster: {project: acme-prod, location: europe-west4, name: web}
    expect:
      records: {acme-prod_europe-west4_web: {state: Blocked, reason: NotEffective, membership: {outcome: Created}}}
      calls: [{method: PUT, step: 1}]
  - event:
      specversion: "1.0"
      id: "9001"
      type: google.cloud.pubsub.topic.v1.messagePublished
      source: //pubsub.googleapis.com/projects/enroller-ops/topics/enroller
      data: {message: {messageId: "9001", data: cHJvamVjdHMvYWNtZS1wcm9kL2xvY2F0aW9ucy9ldXJvcGUtd2VzdDQvY2x1c3RlcnMvd2Vi}}
    expect:
      records: {acme-prod_europe-west4_web: {state: Blocked, reason: NotEffective, membership: {outcome: Created}}}
      calls: [{method: PUT, step: 1}, {method: PUT, step: 2}]
  - event:
      specversion: "1.0"
      id: "9001"
      type: google.cloud.pubsub.topic.v1.messagePublished
      source: //pubsub.googleapis.com/projects/enroller-ops/topics/enroller
      data: {message: {messageId: "9001", data: cHJvamVjdHMvYWNtZS1wcm9kL2xvY2F0aW9ucy9ldXJvcGUtd2VzdDQvY2x1c3RlcnMvd2Vi}}
    expect:
      records: {acme-prod_europe-west4_web: {state: Blocked, reason: NotEffective, membership: {outcome: Created}}}
  - event:
      specversion: "1.0"
      id: "9002"
      type: google.cloud.pubsub.topic.v1.messagePublished
      source: //pubsub.googleapis.com/projects/enroller-ops/topics/enroller
      data: {message: {messageId: "9002", data: cHJvamVjdHMvYWNtZS1wcm9kL2xvY2F0aW9ucy9ldXJvcGUtd2VzdDQvY2x1c3RlcnMvd2Vi}}
    then: 2h
    expect:
      records: {acme-prod_europe-west4_web: {state: Blocked, reason: NotEffective, membership: {outcome: Created}}}
      calls: [{method: PUT, step: 1}, {method: PUT, step: 2}, {method: PUT, step: 4}]
  - event:
      specversion: "1.0"
      id: "9001"
      type: google.cloud.pubsub.topic.v1.messagePublished
      source: //pubsub.googleapis.com/projects/enroller-ops/topics/enroller
      data: {message: {messageId: "9001", data: cHJvamVjdHMvYWNtZS1wcm9kL2xvY2F0aW9ucy9ldXJvcGUtd2VzdDQvY2x1c3RlcnMvd2Vi}}
    expect:
      records: {acme-prod_europe-west4_web: {state: Blocked, reason: NotEffective, membership: {outcome: Created}}}
  - event:
      specversion: "1.0"
      id: "9003"
      type: google.cloud.pubsub.topic.v1.messagePublished
      source: //pubsub.googleapis.com/projects/enroller-ops/topics/enroller
      data: {message: {messageId: "9003", data: cHJvamVjdHMvYWNtZS1wcm9kL2xvY2F0aW9ucy9ldXJvcGUtd2VzdDQvY2x1c3RlcnMvd2Vi}}
    expect:
      records: {acme-prod_europe-west4_web: {state: Enrolled, reason: null, membership: {outcome: Created}}}
      clusters: [{nodePoolDefaults: {nodeConfigDefaults: {containerdConfig: {privateRegistryAccessConfig: {enabled: true, certificateAuthorityDomainConfig: [{fqdns: [registry.example], gcpSecretManagerCertificateConfig: {secretUri: projects/100/secrets/ca/versions/1}}]}}}}}]
      calls: [{method: PUT, step: 1}, {method: PUT, step: 2}, {method: PUT, step: 4}, {method: PUT, step: 6}]
