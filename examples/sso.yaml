# Lets people sign in to clusters through your OpenID Connect provider.
description: Single sign-on through the company's identity provider
# To see the plan first, use dryRun. In the console, set this field last.
mode: enforce
match:
  folders: ["42"]
fleet:
  project: acme-fleet
features:
  identityservice:
    authMethods:
      - name: sso
        oidcConfig:
          issuerUri: https://login.acme.example
          clientId: gke
          # A Secret Manager reference, never the secret itself. Grant the
          # function roles/secretmanager.secretAccessor on it. To rotate, add a
          # version and change the number here.
          clientSecret: projects/acme-fleet/secrets/sso/versions/1
          kubectlRedirectUri: http://localhost:8000/callback
          scopes: email,groups
          userClaim: email
          groupsClaim: groups
