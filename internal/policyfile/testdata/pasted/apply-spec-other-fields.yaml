mode: enforce
match: {folders: ["42"]}
features:
  configmanagement:
    applySpecVersion: 1
    spec:
      upgrades: manual
      configSync:
        enabled: true
        deploymentOverrides:
          - name: root-reconciler
            namespace: config-management-system
            containers: [{name: git-sync, memoryLimit: 300Mi}]
