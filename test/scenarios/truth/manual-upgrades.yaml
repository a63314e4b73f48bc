# An apply spec's "upgrades: manual" ends automatic upgrades, though the fleet default has them.
projects:
  - {id: acme, number: '100'}
given:
  - feature: {project: acme, name: configmanagement, fleetDefaultMemberConfig: {configmanagement: {management: MANAGEMENT_AUTOMATIC}}}
  - policy:
      id: base
      doc:
        mode: enforce
        match: {all: true}
        features: {configmanagement: {applySpecVersion: 1, spec: {upgrades: auto, configSync: {syncRepo: "https://git.example/a", secretType: none}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: old}
    expect:
      features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/old: {configmanagement: {management: MANAGEMENT_AUTOMATIC}}}}]
  - policy:
      id: base
      doc:
        mode: enforce
        match: {all: true}
        features: {configmanagement: {applySpecVersion: 1, spec: {upgrades: manual, configSync: {syncRepo: "https://git.example/a", secretType: none}}}}
  - cluster: {project: acme, location: us-east1, name: new}
expect:
  records:
    acme_us-east1_old: {state: Enrolled}
    acme_us-east1_new: {state: Enrolled}
  features:
    - membershipSpecs:
        projects/100/locations/us-east1/memberships/old: {configmanagement: {management: null, configSync: {enabled: true}}}
        projects/100/locations/us-east1/memberships/new: {configmanagement: {management: null, configSync: {enabled: true}}}
