# GKE accepts the write and does nothing. Only the first write is ignored, so any
# repeat by a sweep, a recheck or an audit event would end Enrolled.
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
  - cluster: {project: acme-prod, location: europe-west4, name: web}
    expect:
      records: {acme-prod_europe-west4_web: {state: Blocked, reason: NotEffective, membership: {outcome: Created}}}
      calls: [{method: PUT, step: 1}]
  - wait: 26h
    expect:
      records: {acme-prod_europe-west4_web: {state: Blocked, reason: NotEffective, membership: {outcome: Created}}}
  - call:
      method: PUT
      url: https://container.googleapis.com/v1/projects/acme-prod/locations/europe-west4/clusters/web
      body: {update: {desiredMasterVersion: 1.35.0-gke.1}}
    then: 2h
    expect:
      records: {acme-prod_europe-west4_web: {state: Blocked, reason: NotEffective, membership: {outcome: Created}}}
