# The cluster looks idle, but GKE twice refuses the write as it is busy.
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
  - fault: {match: "^PUT https://container", times: 2, status: 400, message: Cluster is running incompatible operation operation-1.}
  - cluster: {project: acme-prod, location: europe-west4, name: web}
    then: 1h
    expect:
      records: {acme-prod_europe-west4_web: {state: Enrolled, reason: null, membership: {outcome: Created}}}
      clusters: [{nodePoolDefaults: {nodeConfigDefaults: {containerdConfig: {privateRegistryAccessConfig: {enabled: true, certificateAuthorityDomainConfig: [{fqdns: [registry.example], gcpSecretManagerCertificateConfig: {secretUri: projects/100/secrets/ca/versions/1}}]}}}}}]
      calls: [{method: PUT, status: 400}, {method: PUT, status: 400}, {method: PUT, status: 200}]
