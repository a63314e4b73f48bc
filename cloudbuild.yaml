# Lints, tests, then deploys the last commit through the Terraform module. Run it from a trigger, or:
#
#   gcloud builds submit --ignore-file=.gitignore --substitutions=_STATE_BUCKET=BUCKET,_TERRAFORM_ROOT=FOLDER
#
# The build needs the whole checkout, .git included. Without --ignore-file it would get only the function's source.
#
# _STATE_BUCKET    an existing Cloud Storage bucket for the state
# _TERRAFORM_ROOT  the folder of your root module. It calls deploy/, passes on a variable source_archive,
#                  and holds its other values itself: git ignores *.tfvars.
substitutions:
  _STATE_PREFIX: fleet-enroller

steps:
  - id: lint
    name: golangci/golangci-lint:v2.12.2
    args: [golangci-lint, run, ./...]

  - id: test
    name: golang:1.26
    args: [go, test, ./...]

  - id: archive
    name: golang:1.26
    args: [git, archive, --format=zip, --output=/workspace/source.zip, HEAD]

  - id: deploy
    name: ghcr.io/opentofu/opentofu:1.11.5
    env:
      - STATE_BUCKET=${_STATE_BUCKET}
      - STATE_PREFIX=${_STATE_PREFIX}
      - TERRAFORM_ROOT=${_TERRAFORM_ROOT}
      - TF_VAR_source_archive=/workspace/source.zip
      - TF_IN_AUTOMATION=true
      - TF_INPUT=false
    script: |
      #!/bin/sh
      set -eu
      : "${STATE_BUCKET:?set the substitution _STATE_BUCKET}"
      cd "${TERRAFORM_ROOT:?set the substitution _TERRAFORM_ROOT}"
      printf 'terraform {\n  backend "gcs" {}\n}\n' > backend_override.tf
      tofu init -backend-config="bucket=$STATE_BUCKET" -backend-config="prefix=$STATE_PREFIX"
      tofu plan -lock-timeout=10m -out=plan
      tofu apply -lock-timeout=10m plan

timeout: 3600s
options:
  logging: CLOUD_LOGGING_ONLY
  # Lint and test share one module cache.
  volumes:
    - name: go
      path: /go
