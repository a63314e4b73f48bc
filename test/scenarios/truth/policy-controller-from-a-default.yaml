# A fleet default that no policy names is not given to a cluster that cannot run it. The record says how to go on, and that works.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme-fleet, name: policycontroller, fleetDefaultMemberConfig: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED}}}}
  - policy: {id: main, doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}}}
steps:
  - cluster: {project: acme-prod, location: us-east1, name: new, initialClusterVersion: "1.40"}
    expect:
      records:
        acme-prod_us-east1_new:
          state: Blocked
          reason: FeatureUnsupported
          message: No policy names policycontroller, so the cluster follows its default in fleet acme-fleet. The cluster runs GKE "1.40.9-gke.1200000", and Policy Controller needs a version below 1.39.
      features: [{membershipSpecs: null}]
  - policy:
      id: without
      doc: {mode: enforce, priority: 1, match: {projects: [acme-prod], names: [new]}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_NOT_INSTALLED}}}}
expect:
  records:
    acme-prod_us-east1_new: {state: Enrolled, warnings: null}
