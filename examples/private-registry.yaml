# Makes nodes trust a private registry's certificate authority. The nodes need
# the cloud-platform scope, and their service account must be able to read the
# secret.
description: Trust the private registry, on GKE 1.31 or later
# To see the plan first, use dryRun. In the console, set this field last.
mode: enforce
match:
  folders: ["42"]
fleet:
  project: acme-fleet
cluster:
  # An older cluster waits, unregistered, until it is upgraded. Keep the quotes.
  minMasterVersion: "1.31"
  # Writing containerdConfig re-creates the nodes of every matching cluster that
  # differs, existing ones included. With false, a difference is only reported.
  allowNodeRecreation: true
  containerdConfig:
    privateRegistryAccessConfig:
      enabled: true
      certificateAuthorityDomainConfig:
        - fqdns: [registry.acme.example] # no wildcards
          gcpSecretManagerCertificateConfig:
            secretUri: projects/100/secrets/registry-ca/versions/1
