# The owner's long operation keeps the cluster busy. The write lands after it.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
timing: {clusterUpdate: 40m}
given:
  - cluster: {project: acme-prod, location: europe-west4, name: web, initialClusterVersion: 1.30.9-gke.1200}
steps:
  - call:
      method: PUT
      url: https://container.googleapis.com/v1/projects/acme-prod/locations/europe-west4/clusters/web
      body: {update: {desiredMasterVersion: 1.31.0-gke.1}}
    then: 0s
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        cluster:
          allowNodeRecreation: true
          containerdConfig: {privateRegistryAccessConfig: {enabled: true, certificateAuthorityDomainConfig: [{fqdns: [registry.example], gcpSecretManagerCertificateConfig: {secretUri: projects/100/secrets/ca/versions/1}}]}}
    then: 30m
    expect:
      records: {acme-prod_europe-west4_web: {state: Retrying, membership: {outcome: Created}}}
  - wait: 90m
    expect:
      records: {acme-prod_europe-west4_web: {state: Enrolled, reason: null, membership: {outcome: Created}}}
      clusters: [{nodePoolDefaults: {nodeConfigDefaults: {containerdConfig: {privateRegistryAccessConfig: {enabled: true, certificateAuthorityDomainConfig: [{fqdns: [registry.example], gcpSecretManagerCertificateConfig: {secretUri: projects/100/secrets/ca/versions/1}}]}}}}}]
