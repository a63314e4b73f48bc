# A sweep that cannot read a project keeps counting its clusters, and says that the counts may be too low.
projects:
  - {id: acme, number: '100'}
given:
  - cluster: {project: acme, location: us-east1, name: web}
  - policy: {id: trial, doc: {mode: dryRun, match: {all: true}}}
steps:
  - wait: 10m
    expect:
      policyStatus: {trial: {matchedClusters: 1, wouldChange: 1, countsIncomplete: null}}
  - fault: {match: "GET .*container", status: 503}
    then: 1h
    expect:
      policyStatus: {trial: {matchedClusters: 1, wouldChange: 1, countsIncomplete: true}}
  - fault: {clear: true}
    then: 1h
expect:
  policyStatus: {trial: {matchedClusters: 1, countsIncomplete: null}}
