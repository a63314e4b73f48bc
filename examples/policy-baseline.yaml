# Installs Policy Controller with the Pod Security Standards baseline bundle.
# Google supports Policy Controller until 31 December 2027.
description: Policy Controller with the Pod Security baseline
# To see the plan first, use dryRun. In the console, set this field last.
mode: enforce
match:
  folders: ["42"]
  # Leaves out clusters labeled env=sandbox. One with no env label is included.
  where: 'cluster.labels.?env.orValue("") != "sandbox"'
fleet:
  project: acme-fleet
features:
  policycontroller:
    policyControllerHubConfig:
      installSpec: INSTALL_SPEC_ENABLED
      auditIntervalSeconds: 120
      logDeniesEnabled: true
      exemptableNamespaces: [kube-system]
      policyContent:
        templateLibrary: {installation: ALL} # bundles need the library
        bundles:
          pss-baseline-v2022:
            exemptedNamespaces: [kube-system]
