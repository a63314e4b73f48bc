# Each change to the policy repeats the write once.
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
  - fault: {match: "^PUT https://container", times: 2, ignore: true}
  - cluster: {project: acme-prod, location: europe-west4, name: web}
    expect:
      records: {acme-prod_europe-west4_web: {state: Blocked, reason: NotEffective, membership: {outcome: Created}}}
      calls: [{method: PUT, step: 1}]
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        description: Second try
        cluster:
          allowNodeRecreation: true
          containerdConfig: {privateRegistryAccessConfig: {enabled: true, certificateAuthorityDomainConfig: [{fqdns: [registry.example], gcpSecretManagerCertificateConfig: {secretUri: projects/100/secrets/ca/versions/1}}]}}
    then: 1h
    expect:
      records: {acme-prod_europe-west4_web: {state: Blocked, reason: NotEffective, membership: {outcome: Created}}}
      calls: [{method: PUT, step: 1}, {method: PUT, step: 2}]
  - wait: 3h
    expect:
      records: {acme-prod_europe-west4_web: {state: Blocked, reason: NotEffective, membership: {outcome: Created}}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        cluster:
          allowNodeRecreation: true
          containerdConfig: {privateRegistryAccessConfig: {enabled: true, certificateAuthorityDomainConfig: [{fqdns: [registry.example], gcpSecretManagerCertificateConfig: {secretUri: projects/100/secrets/ca/versions/2}}]}}
    then: 1h
    expect:
      records: {acme-prod_europe-west4_web: {state: Enrolled, reason: null, membership: {outcome: Created}}}
      clusters: [{nodePoolDefaults: {nodeConfigDefaults: {containerdConfig: {privateRegistryAccessConfig: {enabled: true, certificateAuthorityDomainConfig: [{fqdns: [registry.example], gcpSecretManagerCertificateConfig: {secretUri: projects/100/secrets/ca/versions/2}}]}}}}}]
      calls: [{method: PUT, step: 1}, {method: PUT, step: 2}, {method: PUT, step: 4}]
