# Syncs one shared baseline, such as RBAC, network policies and admission
# policies, to every cluster. It has the lowest priority, so a narrower policy
# can change any field.
description: The baseline that every cluster syncs
# To see the plan first, use dryRun. In the console, set this field last.
mode: enforce
priority: -10
match:
  folders: ["42"]
  # Leaves out clusters labeled env=sandbox. One with no env label is included.
  where: 'cluster.labels.?env.orValue("") != "sandbox"'
fleet:
  project: acme-fleet
features:
  configmanagement:
    configSync:
      sourceFormat: unstructured
      preventDrift: true # refuses changes by hand to what is synced
      git:
        syncRepo: https://git.example/acme/config
        syncBranch: main
        policyDir: baseline
        secretType: none # for a public repository
