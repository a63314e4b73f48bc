# A cluster already has the policy's registry, and the policy then names the next version of its certificate. It is sent.
projects:
- {id: acme, number: '100'}
hub:
  unhealthy: [typo]
given:
- cluster:
    project: acme
    location: us-east1
    name: web
    nodePoolDefaults:
      nodeConfigDefaults:
        containerdConfig:
          privateRegistryAccessConfig:
            enabled: true
            certificateAuthorityDomainConfig:
            - fqdns: [corp.example]
              gcpSecretManagerCertificateConfig: {secretUri: projects/100/secrets/ca/versions/1}
steps:
- policy:
    id: p
    doc:
      mode: enforce
      match: {all: true}
      cluster:
        containerdConfig:
          privateRegistryAccessConfig:
            enabled: true
            certificateAuthorityDomainConfig:
            - fqdns: [corp.example]
              gcpSecretManagerCertificateConfig: {secretUri: projects/100/secrets/ca/versions/1}
        allowNodeRecreation: true
  then: 30m
- policy:
    id: p
    doc:
      mode: enforce
      match: {all: true}
      cluster:
        containerdConfig:
          privateRegistryAccessConfig:
            enabled: true
            certificateAuthorityDomainConfig:
            - fqdns: [corp.example]
              gcpSecretManagerCertificateConfig: {secretUri: projects/100/secrets/ca/versions/2}
        allowNodeRecreation: true
  then: 30m
expect:
  records: {acme_us-east1_web: {state: Enrolled}}
