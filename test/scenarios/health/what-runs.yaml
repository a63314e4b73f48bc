# A record says what runs on the cluster, and follows its labels.
projects: [{id: acme, number: "100"}]
given:
  - feature: {project: acme, name: configmanagement}
  - feature: {project: acme, name: identityservice}
  - feature: {project: acme, name: policycontroller}
  - feature: {project: acme, name: servicemesh}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        features:
          configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: prod}}}
          identityservice: {authMethods: [{name: sso, oidcConfig: {clientId: fleet, issuerUri: "https://id.example"}}]}
          policycontroller: {version: 1.20.0}
          servicemesh: {management: automatic}
steps:
  # Hub already reports OK for each of them.
  - cluster: {project: acme, location: us-east1, name: web, resourceLabels: {env: prod, team: shop}, workloadIdentityConfig: {workloadPool: acme.svc.id.goog}}
    then: 7m20s
    expect:
      records:
        acme_us-east1_web:
          state: Enrolled
          health: Pending
          fix: null
          labels: {env: prod, team: shop}
          features:
            configmanagement: {health: Pending, installed: false}
            identityservice: {health: Pending}
            policycontroller: {health: Pending, installed: false}
            servicemesh: {health: Pending, installed: false}
  - call:
      method: POST
      url: https://container.googleapis.com/v1/projects/acme/locations/us-east1/clusters/web:setResourceLabels
      body: {resourceLabels: {env: staging}}
expect:
  records:
    acme_us-east1_web:
      health: Healthy
      fix: null
      labels: {env: staging, team: null}
      features:
        configmanagement: {health: Healthy, installed: true, version: 1.22.2}
        identityservice: {health: Healthy, installed: true}
        policycontroller: {health: Healthy, installed: true, version: 1.20.0}
        servicemesh: {health: Healthy, installed: true, version: null}
