# Gives production clusters the managed mesh, and syncs each from its own
# directory of one repository. The mesh needs Workload Identity on the cluster.
description: Managed mesh and Config Sync for production
# To see the plan first, use dryRun. In the console, set this field last.
mode: enforce
# Above the default of 0, so that it wins over broader policies.
priority: 10
match:
  # A cluster's creator chooses its labels, so narrow by folder too.
  folders: ["42"]
  labels: {env: prod}
fleet:
  project: acme-fleet
features:
  servicemesh:
    management: MANAGEMENT_AUTOMATIC
  configmanagement:
    configSync:
      sourceFormat: unstructured
      git:
        syncRepo: https://git.example/acme/config
        syncBranch: main
        # Filled in for each cluster. A name alone can repeat across projects.
        policyDir: "clusters/{project}/{location}/{name}"
        # Read from the git-creds Secret in config-management-system, which you
        # create in the cluster. For a public repository, use none.
        secretType: token
