# A mistyped policy matches no cluster, so its rollout has nothing to do. That is no proof: when all six are
# labelled, it starts at one.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
hub: {unhealthy: [typo]}
given:
  - feature: {project: acme-fleet, name: configmanagement}
  - cluster: {project: acme-prod, location: us-east1, name: web, count: 6}
  - policy:
      id: base
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme-fleet}
steps:
  - wait: 20m
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"], labels: {gitops: "on"}}
        fleet: {project: acme-fleet}
        features:
          configmanagement:
            configSync:
              git: {syncRepo: "https://git.example/acme/config", secretType: none, policyDir: typo}
    then: 10m
  - call: &label
      method: POST
      body: {resourceLabels: {gitops: "on"}}
      url: https://container.googleapis.com/v1/projects/acme-prod/locations/us-east1/clusters/web-001:setResourceLabels
    then: 0s
  - call:
      <<: *label
      url: https://container.googleapis.com/v1/projects/acme-prod/locations/us-east1/clusters/web-002:setResourceLabels
    then: 0s
  - call:
      <<: *label
      url: https://container.googleapis.com/v1/projects/acme-prod/locations/us-east1/clusters/web-003:setResourceLabels
    then: 0s
  - call:
      <<: *label
      url: https://container.googleapis.com/v1/projects/acme-prod/locations/us-east1/clusters/web-004:setResourceLabels
    then: 0s
  - call:
      <<: *label
      url: https://container.googleapis.com/v1/projects/acme-prod/locations/us-east1/clusters/web-005:setResourceLabels
    then: 0s
  - call:
      <<: *label
      url: https://container.googleapis.com/v1/projects/acme-prod/locations/us-east1/clusters/web-006:setResourceLabels
    then: 0s
  - wait: 30m
expect:
  harmed: 1
  policyStatus:
    prod: {rollout: {state: Halted}}
