# A new member loses its spec and its label, and neither event arrives. The look for a late default recalls
# the old label, and so sees something to write. It has to read the cluster first, and then writes nothing.
projects:
  - {id: acme-prod, number: "200", parent: organizations/1}
given:
  - feature: {project: acme-prod, name: servicemesh}
  - policy: {id: prod, doc: {mode: enforce, match: {projects: [acme-prod], labels: {env: prod}}, features: {servicemesh: {management: automatic}}}}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web, autopilot: {enabled: true}, resourceLabels: {env: prod}}
    then: 11m
    expect:
      records:
        acme-prod_europe-west4_web: {state: Enrolled, health: Healthy}
  - events: drop
    then: 0s
  - call: {method: POST, url: "https://container.googleapis.com/v1/projects/acme-prod/locations/europe-west4/clusters/web:setResourceLabels", body: {resourceLabels: {env: lab}}}
    then: 0s
  - call: {method: DELETE, url: "https://gkehub.googleapis.com/v2/projects/acme-prod/locations/europe-west4/memberships/web/features/servicemesh"}
    then: 10m
expect:
  records:
    acme-prod_europe-west4_web: {state: Skipped, reason: NoMatchingPolicy}
