# A spell below a raised floor, from another policy, does not repeat the write.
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
  - cluster: {project: acme-prod, location: europe-west4, name: web, initialClusterVersion: 1.30.9-gke.1200}
    expect:
      records: {acme-prod_europe-west4_web: {state: Blocked, reason: NotEffective, membership: {outcome: Created}}}
      calls: [{method: PUT, step: 1}]
  - policy: {id: floor, doc: {mode: enforce, match: {folders: ["42"]}, cluster: {minMasterVersion: "1.31"}}}
    then: 1h
    expect:
      records: {acme-prod_europe-west4_web: {state: Waiting, reason: VersionBelowMinimum}}
  - call:
      method: PUT
      url: https://container.googleapis.com/v1/projects/acme-prod/locations/europe-west4/clusters/web
      body: {update: {desiredMasterVersion: 1.31.0-gke.1}}
    then: 2h
    expect:
      records: {acme-prod_europe-west4_web: {state: Blocked, reason: NotEffective, membership: {outcome: Created}}}
