# Only the sweep knows of these clusters. It has done one project, and has two left that it could not read.
env: {ENROLLER_FLEETS: '{"acme": ["folders/42"]}'}
projects:
  - {id: acme, number: "100", parent: organizations/1}
  - {id: team-a, number: "200", parent: folders/42}
  - {id: team-b, number: "201", parent: folders/42}
  - {id: team-c, number: "202", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme, name: configmanagement}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {folders: ["42"]}
        fleet: {project: acme}
        features:
          configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, policyDir: v1}}}
  - cluster: {project: team-a, location: us-east1, name: web-a}
  - cluster: {project: team-b, location: us-east1, name: web-b}
  - cluster: {project: team-c, location: us-east1, name: web-c}
steps:
  - fault: {match: "container.*/projects/team-[bc]/", status: 503}
    then: 90s
  - fault: {clear: true}
    then: 0s
    expect:
      records:
        team-a_us-east1_web-a: {state: Enrolled}
        team-b_us-east1_web-b: null
        team-c_us-east1_web-c: null
