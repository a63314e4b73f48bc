# The policy that gave an OCI source is deleted, and a lower one has a git field but no repository. The source stays.
projects:
- {id: acme, number: '100'}
hub:
  unhealthy: [typo]
given:
- feature: {project: acme, name: configmanagement}
- policy:
    id: base
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement:
          configSync:
            git: {syncWaitSecs: 30}
- policy:
    id: team
    doc:
      mode: enforce
      match: {all: true}
      priority: 5
      features:
        configmanagement:
          configSync:
            oci: {syncRepo: us-docker.pkg.dev/acme/t, secretType: none}
steps:
- cluster: {project: acme, location: us-east1, name: web}
  then: 20m
- policy: {id: team, doc: null}
  then: 30m
expect:
  records: {acme_us-east1_web: {state: Enrolled, features: {configmanagement: {reason: SourceKept}}}}
  features: [{membershipSpecs: {projects/100/locations/us-east1/memberships/web: {configmanagement: {configSync: {git: null, oci: {syncRepo: us-docker.pkg.dev/acme/t}}}}}}]
