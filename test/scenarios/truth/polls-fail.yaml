# Reading the registration's operation fails with 503, which the client library would retry by itself for as long as it may.
projects:
  - {id: acme, number: '100'}
given:
  - policy: {id: base, doc: {mode: enforce, match: {all: true}}}
steps:
  - fault: {match: "GET .*operations", status: 503, times: 5}
    then: 0s
  - cluster: {project: acme, location: us-east1, name: web}
    then: 7m30s
expect:
  records:
    acme_us-east1_web: {state: Enrolled}
