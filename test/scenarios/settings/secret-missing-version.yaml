# A reference to a version that does not exist is not taken for done, though the
# live spec looks the same.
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
  - cluster: {project: acme-prod, location: europe-west4, name: web}
    expect:
      records: {acme-prod_europe-west4_web: {state: Enrolled, reason: null, membership: {outcome: Created}, features: {identityservice: {outcome: Applied}}}}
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
                oidcConfig: {issuerUri: "https://login.example", clientId: gke, clientSecret: projects/acme-fleet/secrets/sso/versions/2}
    then: 1h
    expect:
      records: {acme-prod_europe-west4_web: {state: Blocked, reason: SecretUnavailable, membership: {outcome: Created}, features: {identityservice: {outcome: Blocked, reason: SecretUnavailable}}}}
  - secret: {project: acme-fleet, name: sso, value: hush-second}
    then: 0s
    expect:
      records: {acme-prod_europe-west4_web: {state: Blocked, reason: SecretUnavailable, membership: {outcome: Created}, features: {identityservice: {outcome: Blocked, reason: SecretUnavailable}}}}
  - publish: projects/acme-prod/locations/europe-west4/clusters/web
    expect:
      records: {acme-prod_europe-west4_web: {state: Enrolled, reason: null, membership: {outcome: Created}, features: {identityservice: {outcome: Applied}}}}
      calls: [{step: 3, body: {spec: {identityservice: {authMethods: [{oidcConfig: {clientSecret: hush-second}}]}}}}]
