# The secret is read when the spec is sent, not when the policy is saved. Hub never
# shows it, so only a changed reference causes another write.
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
                oidcConfig: {issuerUri: "https://login.example", clientId: gke, clientSecret: projects/acme-fleet/secrets/sso/versions/latest}
steps:
  - secret: {project: acme-fleet, name: sso, value: hush-second}
  - cluster: {project: acme-prod, location: europe-west4, name: web}
    then: 2h
    expect:
      records: {acme-prod_europe-west4_web: {state: Enrolled, reason: null, membership: {outcome: Created}, features: {identityservice: {outcome: Applied}}}}
      calls: [{step: 1, body: {spec: {identityservice: {authMethods: [{oidcConfig: {clientSecret: hush-second}}]}}}}]
  - secret: {project: acme-fleet, name: sso, value: hush-third}
    then: 2h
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
                oidcConfig: {issuerUri: "https://login.example", clientId: gke, clientSecret: projects/acme-fleet/secrets/sso/versions/3}
    then: 1h
    expect:
      records: {acme-prod_europe-west4_web: {state: Enrolled, reason: null, membership: {outcome: Created}, features: {identityservice: {outcome: Applied}}}}
      calls: [{step: 3, body: {spec: {identityservice: {authMethods: [{oidcConfig: {clientSecret: hush-third}}]}}}}]
