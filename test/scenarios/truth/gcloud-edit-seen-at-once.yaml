# gcloud edits one member through v2 or v2beta. Its audit entry brings the function, long before the next sweep.
projects:
  - {id: acme, number: '100'}
given:
  - feature: {project: acme, name: configmanagement}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {all: true}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none}}}}
steps:
  - cluster: {project: acme, location: us-east1, name: web}
    expect: {records: {acme_us-east1_web: {state: Enrolled}}}
  - call:
      method: PATCH
      url: https://gkehub.googleapis.com/v2beta/projects/acme/locations/us-east1/memberships/web/features/configmanagement?updateMask=spec
      body: {spec: {configmanagement: {configSync: {enabled: true, git: {syncRepo: "https://git.example/mine", secretType: none}}}}}
    then: 10s
    expect: {records: {acme_us-east1_web: {state: Blocked, reason: FeatureConflict}}}
  - call:
      method: PATCH
      url: https://gkehub.googleapis.com/v2/projects/100/locations/us-east1/memberships/web/features/configmanagement?updateMask=spec
      body: {spec: {configmanagement: {configSync: {enabled: true, git: {syncRepo: "https://git.example/config", secretType: none}}}}}
    then: 10s
    expect: {records: {acme_us-east1_web: {state: Enrolled}}}
