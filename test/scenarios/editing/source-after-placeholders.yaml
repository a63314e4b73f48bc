# A label cannot steer Config Sync outside ENROLLER_SOURCES, and nor can an edit.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}', ENROLLER_SOURCES: "https://git.example/acme"}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
  - {id: acme-lab, number: "300", parent: folders/43}
folders: {"42": organizations/1, "43": folders/42}
given:
  - feature: {project: acme-fleet, name: configmanagement}
  - policy:
      id: prod
      doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}, features: {configmanagement: {configSync: {enabled: true, git: {syncRepo: "https://git.example/{labels.org}/config", secretType: none}}}}}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web, resourceLabels: {org: acme}}
    then: 15m
  - cluster: {project: acme-prod, location: europe-west4, name: near, resourceLabels: {org: acme-other}}
    then: 15m
  - cluster: {project: acme-prod, location: europe-west4, name: bare}
    then: 15m
    expect:
      policyStatus: {prod: {valid: true}}
      records:
        acme-prod_europe-west4_web: {state: Enrolled}
        acme-prod_europe-west4_near: {state: Blocked, reason: SourceNotAllowed}
        acme-prod_europe-west4_bare: {state: Blocked, reason: PlaceholderUnfilled}
  - policy:
      id: prod
      doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}, features: {configmanagement: {configSync: {enabled: true, git: {syncRepo: "https://git.example/other/config", secretType: none}}}}}
    then: 1h
    expect:
      policyStatus: {prod: {valid: false, liveRevision: 1, errors: [{field: features.configmanagement.configSync.git.syncRepo}]}}
      features:
        - membershipSpecs:
            projects/100/locations/europe-west4/memberships/web: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/acme/config"}}}}
            projects/100/locations/europe-west4/memberships/near: null
            projects/100/locations/europe-west4/memberships/bare: null
