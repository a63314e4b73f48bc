# A policy gives settings, but no installSpec, and a person uninstalls Policy Controller. That is a conflict.
projects:
- {id: acme, number: '100'}
hub:
  unhealthy: [typo]
given:
- feature: {project: acme, name: policycontroller}
- policy:
    id: base
    doc:
      mode: enforce
      match: {all: true}
      features:
        policycontroller:
          policyControllerHubConfig: {auditIntervalSeconds: 120}
steps:
- cluster: {project: acme, location: us-east1, name: web}
  then: 20m
- edit:
    membership: projects/acme/locations/us-east1/memberships/web
    feature: policycontroller
    set: {policyControllerHubConfig.installSpec: INSTALL_SPEC_NOT_INSTALLED}
  then: 70m
- policy:
    id: base
    doc:
      mode: enforce
      match: {all: true}
      features:
        policycontroller:
          policyControllerHubConfig: {auditIntervalSeconds: 130}
  then: 30m
expect:
  records: {acme_us-east1_web: {state: Blocked, reason: FeatureConflict}}
