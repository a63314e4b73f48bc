# Nothing touches a member during a long outage of its region, and its record still comes to show it.
# A cluster of that region whose membership is global goes on.
projects:
  - {id: acme, number: '100'}
given:
  - feature: {project: acme, name: servicemesh}
  - policy: {id: base, doc: {mode: enforce, match: {all: true}}}
  - policy: {id: global, doc: {mode: enforce, priority: 1, match: {labels: {kind: global}}, fleet: {location: global}}}
steps:
  - cluster: {project: acme, location: us-east1, name: regional}
  - cluster: {project: acme, location: us-east1, name: global, resourceLabels: {kind: global}, autopilot: {enabled: true}}
  - fault: {unreachable: us-east1}
    then: 5h
    expect:
      records:
        acme_us-east1_regional: {state: Retrying}
  - policy: {id: global, doc: {mode: enforce, priority: 1, match: {labels: {kind: global}}, fleet: {location: global}, features: {servicemesh: {management: automatic}}}}
    then: 7h
    expect:
      records:
        acme_us-east1_regional: {state: Blocked, reason: LastingError}
        acme_us-east1_global: {state: Enrolled, features: {servicemesh: {outcome: Applied}}}
  - fault: {clear: true}
expect:
  records:
    acme_us-east1_regional: {state: Enrolled}
