# The Config Sync default has filled in the member's spec, with a blank origin. The
# policy adds a repo. The member ends with both, and its neighbor is left alone.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
hub: {origin: blank}
given:
  - feature:
      project: acme-fleet
      name: configmanagement
      fleetDefaultMemberConfig: {configmanagement: {version: 1.19.2, configSync: {sourceFormat: unstructured}}}
  - cluster: {project: acme-prod, location: europe-west4, name: neighbor, fleet: {project: acme-fleet}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {names: [web]}
        fleet: {project: acme-fleet}
        features:
          configmanagement:
            configSync:
              git: {syncRepo: "https://git.example/acme/config", policyDir: "clusters/{name}", syncBranch: main, syncRev: v7, secretType: none}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web, fleet: {project: acme-fleet}}
expect:
  records:
    acme-prod_europe-west4_web: {state: Enrolled, membership: {outcome: Adopted}, features: {configmanagement: {outcome: Applied}}}
  calls:
    - body: {spec: {configmanagement: {version: 1.19.2, configSync: {enabled: true}}, origin: null}}
  features:
    - membershipSpecs:
        projects/100/locations/europe-west4/memberships/web:
          configmanagement:
            version: 1.19.2
            configSync:
              enabled: true
              sourceFormat: unstructured
              git: {syncRepo: "https://git.example/acme/config", policyDir: clusters/web, syncBranch: main, syncRev: v7, secretType: none}
        projects/100/locations/europe-west4/memberships/neighbor:
          configmanagement: {version: 1.19.2, configSync: {sourceFormat: unstructured, git: null}}
