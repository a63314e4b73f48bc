mode: enforce
match: {folders: ["42"]}
features:
  configmanagement:
    applySpecVersion: 1
    spec:
      configSync:
        enabled: true
        syncRepo: https://git.example/acme/config
        syncBranch: trunk
        policyDir: base
        secretType: none
