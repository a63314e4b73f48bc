# A policy that conflicts with another is set to dryRun. Nothing is written, and the fix says to turn it off.
projects:
- {id: acme, number: '100'}
hub:
  unhealthy: [typo]
given:
- feature: {project: acme, name: configmanagement}
- policy:
    id: a
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement:
          configSync:
            git: {syncRepo: 'https://git.example/a', secretType: none}
steps:
- cluster: {project: acme, location: us-east1, name: web}
  then: 20m
- policy:
    id: b
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement:
          configSync:
            git: {syncRepo: 'https://git.example/b', secretType: none}
  then: 30m
- policy:
    id: b
    doc:
      mode: dryRun
      match: {all: true}
      features:
        configmanagement:
          configSync:
            git: {syncRepo: 'https://git.example/b', secretType: none}
  then: 30m
- policy:
    id: a
    doc:
      mode: enforce
      match: {all: true}
      features:
        configmanagement:
          configSync:
            git: {syncRepo: 'https://git.example/a', secretType: none, policyDir: x}
  then: 30m
expect:
  records: {acme_us-east1_web: {reason: PolicyConflict, fix: 'Policy b is a dry run, but was enforced here. Set it to enforce again, or to off to let the other policies take over.'}}
