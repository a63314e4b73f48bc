# gcloud reads an apply spec without enabled as on. The API reads a spec with no source as off, so enabled is sent.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: '100', parent: organizations/1}
  - {id: acme-prod, number: '200', parent: folders/42}
folders: {'42': organizations/1}
given:
  - {feature: {project: acme-fleet, name: configmanagement}}
  - {policy: {id: main, doc: {mode: enforce, match: {folders: ['42']}, fleet: {project: acme-fleet}, features: {configmanagement: {applySpecVersion: 1, spec: {configSync: {sourceFormat: unstructured}}}}}}}
steps:
  - {cluster: {project: acme-prod, location: europe-west4, name: web}}
expect: {features: [{membershipSpecs: {projects/100/locations/europe-west4/memberships/web: {configmanagement: {configSync: {enabled: true}}}}}]}
