# With no secret, nothing is sent. Once it exists, the cluster goes on by itself.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme-fleet, name: identityservice}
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
  - cluster: {project: acme-prod, location: europe-west4, name: web}
    expect:
      records: {acme-prod_europe-west4_web: {state: Blocked, reason: SecretUnavailable, membership: {outcome: Created}, features: {identityservice: {outcome: Blocked, reason: SecretUnavailable}}}}
      features: [{membershipSpecs: null}]
  - secret: {project: acme-fleet, name: sso, value: hush-first}
    then: 7h
    expect:
      records: {acme-prod_europe-west4_web: {state: Enrolled, reason: null, membership: {outcome: Created}, features: {identityservice: {outcome: Applied}}}}
      calls: [{step: 1, body: {spec: {identityservice: {authMethods: [{oidcConfig: {clientSecret: hush-first}}]}}}}]
