mode: enforce
match: {folders: ["42"]}
features:
  configmanagement:
    apiVersion: gkehub.cnrm.cloud.google.com/v1beta1
    kind: GKEHubFeatureMembership
    metadata: {name: web-sync}
    spec:
      location: global
      featureRef: {name: sync}
      configmanagement:
        configSync:
          git: {syncRepo: "https://git.example/acme/config", secretType: none}
