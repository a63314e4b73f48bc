# A condition that fails on a cluster is not a match, and the record says so until it is repaired.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
  - {id: acme-lab, number: "300", parent: folders/43}
folders: {"42": organizations/1, "43": folders/42}
given:
  - policy:
      id: prod
      doc: {mode: enforce, match: {where: 'cluster.labels["env"] == "prod"'}, fleet: {project: acme-fleet}}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web, resourceLabels: {env: prod}}
    then: 15m
  - cluster: {project: acme-prod, location: europe-west4, name: bare}
    then: 15m
    expect:
      records:
        acme-prod_europe-west4_web: {state: Enrolled, warnings: []}
        acme-prod_europe-west4_bare: {state: Skipped, reason: NoMatchingPolicy, membership: null, warnings: ['Policy prod is taken not to match: match.where failed: no such key: env; test for a label first, as in "env" in cluster.labels && cluster.labels.env == "prod"']}
  - policy:
      id: prod
      doc: {mode: enforce, match: {where: 'cluster.labels.?env.orValue("") == "prod"'}, fleet: {project: acme-fleet}}
    then: 1h
    expect:
      records: {acme-prod_europe-west4_bare: {state: Skipped, warnings: []}, acme-prod_europe-west4_web: {state: Enrolled}}
