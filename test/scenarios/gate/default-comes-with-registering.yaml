# Hub gives each new member the mesh default before we can, so that write is never made. Registering
# proves it all the same, and the waves widen as usual instead of going one cluster at a time.
projects: [{id: acme, number: "100"}]
hub: {inherit: atOnce}
given:
  - feature: {project: acme, name: servicemesh, fleetDefaultMemberConfig: {mesh: {management: MANAGEMENT_AUTOMATIC}}}
  - cluster: {project: acme, location: us-east1, name: web, count: 8, autopilot: {enabled: true}}
steps:
  - policy: {id: prod, doc: {mode: enforce, match: {all: true}, features: {servicemesh: {}}}}
    then: 10m
    expect:
      policyStatus: {prod: {rollout: {state: Progressing, reached: 1}}}
  - wait: 10m
expect:
  policyStatus: {prod: {rollout: {state: Complete, wave: 2, reached: 8}}}
