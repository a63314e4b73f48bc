# A typo on a live policy changes nothing, and a new cluster gets the last good revision.
# The repair reaches both clusters. Deleting the policy removes nothing.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
  - {id: acme-lab, number: "300", parent: folders/43}
folders: {"42": organizations/1, "43": folders/42}
given:
  - feature: {project: acme-fleet, name: policycontroller}
  - policy:
      id: prod
      doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 120}}}}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web}
    then: 15m
  - policy:
      id: prod
      doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSecs: 30}}}}
    then: 0s
    expect:
      policyStatus:
        prod: {valid: false, liveRevision: 1, errors: [{field: features.policycontroller.policyControllerHubConfig.auditIntervalSecs}]}
  - cluster: {project: acme-prod, location: europe-west4, name: api}
    then: 90m
    expect:
      records:
        acme-prod_europe-west4_web: {state: Enrolled, revisions: {prod: 1}}
        acme-prod_europe-west4_api: {state: Enrolled, revisions: {prod: 1}}
      features:
        - membershipSpecs:
            projects/100/locations/europe-west4/memberships/web: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "120"}}}
            projects/100/locations/europe-west4/memberships/api: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "120"}}}
  - policy:
      id: prod
      doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 30}}}}
    then: 59s
    expect:
      policyStatus: {prod: {valid: true, errors: [], liveRevision: 1}}
      features:
        - membershipSpecs:
            projects/100/locations/europe-west4/memberships/web: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "120"}}}
            projects/100/locations/europe-west4/memberships/api: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "120"}}}
  - wait: 1h
    expect:
      policyStatus: {prod: {liveRevision: 2}}
      features:
        - membershipSpecs:
            projects/100/locations/europe-west4/memberships/web: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "30"}}}
            projects/100/locations/europe-west4/memberships/api: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "30"}}}
  - policy:
      id: prod
      doc: null
    then: 1h
    expect:
      policyStatus: {prod: {deleted: true, matchedClusters: 0}}
      records:
        acme-prod_europe-west4_web: {state: Skipped, reason: NoMatchingPolicy}
        acme-prod_europe-west4_api: {state: Skipped, reason: NoMatchingPolicy}
  - cluster: {project: acme-prod, location: europe-west4, name: late}
    then: 15m
    expect:
      records: {acme-prod_europe-west4_late: {state: Skipped, reason: NoMatchingPolicy, membership: null}}
      memberships: [{}, {}]
      features:
        - membershipSpecs:
            projects/100/locations/europe-west4/memberships/web: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "30"}}}
            projects/100/locations/europe-west4/memberships/api: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "30"}}}
            projects/100/locations/europe-west4/memberships/late: null
