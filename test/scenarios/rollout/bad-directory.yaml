# 100 enrolled clusters. A bad directory reaches one, stays there through sweeps and a re-trigger of all,
# and is undone by editing the policy back. A good edit then reaches all 100.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
hub: {quota: 200, unhealthy: [prdo]}
given:
  - feature: {project: acme-fleet, name: configmanagement}
  - cluster: {project: acme-prod, location: europe-west4, name: web, count: 100}
  - policy:
      id: prod
      doc: &good
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/acme/config", secretType: none, policyDir: prod}}}}
steps:
  - wait: 20m
    expect: {policyStatus: {prod: {matchedClusters: 100, rollout: {state: Complete}}}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/acme/config", secretType: none, policyDir: prdo}}}}
    then: 130m
    expect: {policyStatus: {prod: {liveRevision: 2, rollout: {state: Halted, wave: 1, reached: 1, total: 100}}}}
  - publish: {all: true}
    expect: {policyStatus: {prod: {rollout: {state: Halted}}}}
  - policy: {id: prod, doc: *good}
    then: 8m
    expect: {policyStatus: {prod: {liveRevision: 3, rollout: {state: Complete, total: 1}}}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/acme/config", secretType: none, policyDir: prod-v2}}}}
    then: 10m
    expect: {policyStatus: {prod: {rollout: {state: Progressing, wave: 1, reached: 1}}}}
  - wait: 12m
    expect: {policyStatus: {prod: {rollout: {state: Progressing, wave: 2, reached: 10}}}}
  - wait: 15m
    expect: {policyStatus: {prod: {liveRevision: 4, rollout: {state: Complete, wave: 3, reached: 100}}}}
