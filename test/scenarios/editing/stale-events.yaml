# A Firestore event only names the policy. An old text, a repeat, and a late deletion change nothing.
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
  - events: drop
    then: 0s
  - policy:
      id: prod
      doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}, features: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED, auditIntervalSeconds: 30}}}}
    then: 0s
  - events: deliver
    then: 0s
  - event:
      specversion: "1.0"
      id: old
      source: //firestore.googleapis.com/projects/acme-fleet/databases/(default)
      type: google.cloud.firestore.document.v1.written
      datacontenttype: application/json
      data:
        value:
          name: projects/acme-fleet/databases/(default)/documents/policies/prod
          fields: {mode: {stringValue: "off"}}
    then: 3m
    expect:
      policyStatus: {prod: {liveRevision: 2, mode: enforce}}
  - event:
      specversion: "1.0"
      id: old
      source: //firestore.googleapis.com/projects/acme-fleet/databases/(default)
      type: google.cloud.firestore.document.v1.written
      datacontenttype: application/json
      data:
        value:
          name: projects/acme-fleet/databases/(default)/documents/policies/prod
          fields: {mode: {stringValue: "off"}}
    then: 1h
    expect:
      policyStatus: {prod: {valid: true, deleted: null, liveRevision: 2, mode: enforce}, ghost: null}
      records: {acme-prod_europe-west4_web: {state: Enrolled}}
      features:
        - membershipSpecs:
            projects/100/locations/europe-west4/memberships/web: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "30"}}}
  - event:
      specversion: "1.0"
      id: older
      source: //firestore.googleapis.com/projects/acme-fleet/databases/(default)
      type: google.cloud.firestore.document.v1.deleted
      datacontenttype: application/json
      data:
        oldValue:
          name: projects/acme-fleet/databases/(default)/documents/policies/prod
          fields: {mode: {stringValue: "off"}}
    then: 5m
  - event:
      specversion: "1.0"
      id: ghost
      source: //firestore.googleapis.com/projects/acme-fleet/databases/(default)
      type: google.cloud.firestore.document.v1.written
      datacontenttype: application/json
      data:
        value:
          name: projects/acme-fleet/databases/(default)/documents/policies/ghost
          fields: {mode: {stringValue: "off"}}
    then: 1h
    expect:
      policyStatus: {prod: {valid: true, deleted: null, liveRevision: 2, mode: enforce}, ghost: null}
      records: {acme-prod_europe-west4_web: {state: Enrolled}}
      features:
        - membershipSpecs:
            projects/100/locations/europe-west4/memberships/web: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: "30"}}}
