mode: enforce
match: {folders: ["42"]}
features:
  identityservice:
    apiVersion: authentication.gke.io/v2alpha1
    kind: ClientConfig
    metadata: {name: default, namespace: kube-public}
    spec:
      authentication:
        - name: staff
          oidc:
            clientID: acme-gke
            issuerURI: https://login.acme.example
            cloudConsoleRedirectURI: https://console.acme.example/oidc
            userClaim: email
