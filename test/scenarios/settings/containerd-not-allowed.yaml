# Without allowNodeRecreation the difference is reported, while the membership and
# features go ahead. Allowing it then writes once.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme-fleet, name: servicemesh}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features: {servicemesh: {management: MANAGEMENT_AUTOMATIC}}
        cluster:
          containerdConfig: {privateRegistryAccessConfig: {enabled: true, certificateAuthorityDomainConfig: [{fqdns: [registry.example], gcpSecretManagerCertificateConfig: {secretUri: projects/100/secrets/ca/versions/1}}]}}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web, autopilot: {enabled: true}}
    then: 2h
    expect:
      records: {acme-prod_europe-west4_web: {state: Blocked, reason: NodeRecreationNotAllowed, membership: {outcome: Created}, features: {servicemesh: {outcome: Applied}}}}
      memberships: [{name: projects/acme-fleet/locations/europe-west4/memberships/web}]
      features: [{membershipSpecs: {projects/100/locations/europe-west4/memberships/web: {mesh: {management: MANAGEMENT_AUTOMATIC}}}}]
  - publish: projects/acme-prod/locations/europe-west4/clusters/web
    expect:
      records: {acme-prod_europe-west4_web: {state: Blocked, reason: NodeRecreationNotAllowed}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features: {servicemesh: {management: MANAGEMENT_AUTOMATIC}}
        cluster:
          allowNodeRecreation: true
          containerdConfig: {privateRegistryAccessConfig: {enabled: true, certificateAuthorityDomainConfig: [{fqdns: [registry.example], gcpSecretManagerCertificateConfig: {secretUri: projects/100/secrets/ca/versions/1}}]}}
    then: 1h
    expect:
      records: {acme-prod_europe-west4_web: {state: Enrolled, reason: null, membership: {outcome: Created}}}
      clusters: [{nodePoolDefaults: {nodeConfigDefaults: {containerdConfig: {privateRegistryAccessConfig: {enabled: true, certificateAuthorityDomainConfig: [{fqdns: [registry.example], gcpSecretManagerCertificateConfig: {secretUri: projects/100/secrets/ca/versions/1}}]}}}}}]
