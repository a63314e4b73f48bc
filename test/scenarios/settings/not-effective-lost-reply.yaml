# GKE accepts the write and does nothing, and its reply is lost too. The nodes may
# have been re-created, so the write is not repeated until a person asks.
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
  - fault: {match: "^PUT https://container", times: 1, ignore: true}
  - fault: {match: "^PUT https://container", times: 1, loseResponse: true}
  - cluster: {project: acme-prod, location: europe-west4, name: web}
    then: 3h
    expect:
      records: {acme-prod_europe-west4_web: {state: Blocked, reason: NotEffective, membership: {outcome: Created}}}
  - publish: projects/acme-prod/locations/europe-west4/clusters/web
    expect:
      records: {acme-prod_europe-west4_web: {state: Enrolled, reason: null, membership: {outcome: Created}}}
      clusters: [{nodePoolDefaults: {nodeConfigDefaults: {containerdConfig: {privateRegistryAccessConfig: {enabled: true, certificateAuthorityDomainConfig: [{fqdns: [registry.example], gcpSecretManagerCertificateConfig: {secretUri: projects/100/secrets/ca/versions/1}}]}}}}}]
      calls: [{method: PUT, step: 2}, {method: PUT, step: 3}]
