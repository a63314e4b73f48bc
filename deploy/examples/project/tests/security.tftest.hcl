mock_provider "google" {
  mock_data "google_project" {
    defaults = { number = "1234" }
  }
}

variables {
  project_id = "acme-ops"
  region     = "europe-west4"
  # Any file will do: nothing is uploaded.
  source_archive = "main.tf"
}

run "read_only_at_first" {
  command = plan

  assert {
    condition = alltrue([
      output.access.ingress == "ALLOW_INTERNAL_ONLY",
      output.access.invokers == toset(["serviceAccount:fleet-enroller-invoke@acme-ops.iam.gserviceaccount.com"]),
    ])
    error_message = "Only the invoker's account may call the function, and only from inside."
  }

  assert {
    condition = alltrue([
      toset(keys(output.access.grants)) == toset(["projects/acme-ops clusters", "projects/acme-ops fleetRead"]),
      strcontains(output.shell, "export ENROLLER_READ_ONLY='true'"),
    ])
    error_message = "The first apply only reads."
  }

  assert {
    condition     = toset(keys(output.access.sinks)) == toset(["projects/acme-ops"])
    error_message = "The project is watched."
  }
}

run "writes" {
  command = plan

  variables {
    read_only = false
  }

  assert {
    condition     = toset(keys(output.access.grants)) == toset(["projects/acme-ops clusters", "projects/acme-ops fleetRead", "projects/acme-ops fleetWrite"])
    error_message = "Turning writes on adds only the fleet's writes."
  }
}
