# Registers every cluster under a folder in one fleet, and gives it the fleet's
# own default settings. Start here if you already keep those defaults.
description: Every cluster joins the fleet and takes its defaults
# To see the plan first, use dryRun. In the console, set this field last.
mode: enforce
match:
  folders: ["42"] # the folder's number, at any depth above the project
fleet:
  project: acme-fleet
features:
  # {} means the fleet default. List only features that have one.
  configmanagement: {}
  servicemesh: {}
# When a default changes, existing members follow it.
followDefaults: true
