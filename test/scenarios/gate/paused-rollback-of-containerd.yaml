# A containerdConfig edit is rolled back during its rollout, while paused. The first cluster should get the old one back.
projects:
- {id: acme, number: '100'}
given:
- cluster: {project: acme, location: us-east1, name: api}
- cluster: {project: acme, location: us-east1, name: web}
- cluster: {project: acme, location: us-east1, name: db}
- policy:
    id: prod
    doc:
      mode: enforce
      match: {all: true}
      cluster:
        allowNodeRecreation: true
        containerdConfig:
          privateRegistryAccessConfig:
            enabled: true
            certificateAuthorityDomainConfig:
            - fqdns: [a.example]
              gcpSecretManagerCertificateConfig: {secretUri: projects/100/secrets/ca/versions/1}
steps:
- {wait: 20m, then: 0s}
- policy:
    id: prod
    doc:
      mode: enforce
      match: {all: true}
      cluster:
        allowNodeRecreation: true
        containerdConfig:
          privateRegistryAccessConfig:
            enabled: true
            certificateAuthorityDomainConfig:
            - fqdns: [b.example]
              gcpSecretManagerCertificateConfig: {secretUri: projects/100/secrets/ca/versions/1}
  then: 8m
- policy:
    id: prod
    doc:
      mode: enforce
      match: {all: true}
      cluster:
        allowNodeRecreation: true
        containerdConfig:
          privateRegistryAccessConfig:
            enabled: true
            certificateAuthorityDomainConfig:
            - fqdns: [a.example]
              gcpSecretManagerCertificateConfig: {secretUri: projects/100/secrets/ca/versions/1}
      rollout: {paused: true}
  then: 1h
expect:
  clusters:
  - name: api
    nodePoolDefaults:
      nodeConfigDefaults:
        containerdConfig:
          privateRegistryAccessConfig:
            enabled: true
            certificateAuthorityDomainConfig:
            - fqdns: [a.example]
              gcpSecretManagerCertificateConfig: {secretUri: projects/100/secrets/ca/versions/1}
