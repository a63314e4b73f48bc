# Google refuses the change to a default that no policy names. The record says which policy has the cluster follow it.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme-fleet, name: servicemesh, fleetDefaultMemberConfig: {mesh: {management: MANAGEMENT_AUTOMATIC}}}
  - policy: {id: main, doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}, followDefaults: true}}
steps:
  - cluster: {project: acme-prod, location: us-east1, name: web, autopilot: {enabled: true}}
  - fault: {match: PATCH .*/features/servicemesh, status: 400, message: The mesh cannot be changed., times: 9999}
    then: 0s
  - feature: {project: acme-fleet, name: servicemesh, fleetDefaultMemberConfig: {mesh: {management: MANAGEMENT_MANUAL}}}
    expect:
      records:
        acme-prod_us-east1_web:
          state: Blocked
          reason: SpecRejected
          fix: >-
            To stop following the fleet default for servicemesh, turn followDefaults off in policy main, or remove the default
            from the fleet. Otherwise: Correct what Google's message names, then re-trigger the cluster.
  - policy: {id: main, doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}}}
expect:
  records:
    acme-prod_us-east1_web: {state: Enrolled, features: {servicemesh: {reason: DefaultChanged}}}
