# A hold for days is read as that, and not as the one day of a hold without an end.
projects:
  - {id: acme, number: "200"}
given:
  - policy: {id: all, doc: {mode: enforce, match: {projects: [acme]}}}
  - cluster: {project: acme, location: us-east1, name: web}
  - document: {path: holds/acme_us-east1_web, doc: {for: 7d, reason: freeze}}
steps:
  - publish: acme/us-east1/web
    then: 10m
expect:
  records:
    acme_us-east1_web: {reason: OnHold, message: "On hold until 2026-01-12T09:00:00Z. freeze"}
  memberships: []
