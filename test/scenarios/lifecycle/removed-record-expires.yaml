# A removed record expires once its membership is deleted, and no longer when a cluster takes its name.
# No event tells of that cluster, so the sweep must find the record that it has stopped reading.
projects:
  - {id: acme, number: "100"}
given:
  - policy: {id: prod, doc: {mode: enforce, match: {projects: [acme]}}}
  - cluster: {project: acme, location: us-east1, name: web}
steps:
  - wait: 10m
  - fault: {match: "DELETE .*gkehub.*/memberships/web", status: 403}
    then: 0s
  - call: {method: DELETE, url: "https://container.googleapis.com/v1/projects/acme/locations/us-east1/clusters/web"}
    then: 10m
    expect:
      records:
        acme_us-east1_web: {state: Removed, cleanupPending: true, expireAt: null}
  - fault: {clear: true}
    expect:
      memberships: []
      records:
        acme_us-east1_web: {state: Removed, cleanupPending: null}
  - events: drop
    then: 0s
  - cluster: {project: acme, location: us-east1, name: web}
    then: 2h
    expect:
      records:
        acme_us-east1_web: {state: Enrolled, cleanupPending: null, expireAt: null}
