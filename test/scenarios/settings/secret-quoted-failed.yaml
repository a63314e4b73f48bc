# Hub's error quotes the secret, which must not reach a record or the log.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme-fleet, name: identityservice}
  - secret: {project: acme-fleet, name: sso, value: hush-first}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features:
          identityservice:
            authMethods:
              - name: sso
                oidcConfig: {issuerUri: "https://login.example", clientId: gke, clientSecret: projects/acme-fleet/secrets/sso/versions/1}
steps:
  - fault: {match: "^(POST|PATCH) .*identityservice", operationCode: 3, message: "Invalid clientSecret hush-first."}
  - cluster: {project: acme-prod, location: europe-west4, name: web}
    expect:
      records: {acme-prod_europe-west4_web: {state: Blocked, reason: SpecRejected}}
      calls: [{step: 1, body: {spec: {identityservice: {authMethods: [{oidcConfig: {clientSecret: hush-first}}]}}}}]
