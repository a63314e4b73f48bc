# Each way to name a cluster reaches that cluster alone. Their creation events were lost.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
  - {id: acme-lab, number: "300", parent: folders/43}
folders: {"42": organizations/1, "43": folders/42}
given:
  - policy:
      id: prod
      doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}}
steps:
  - events: drop
    then: 2m
  - cluster: {project: acme-prod, location: europe-west4, name: a}
    then: 0s
  - cluster: {project: acme-prod, location: europe-west4, name: b}
    then: 0s
  - cluster: {project: acme-prod, location: europe-west4, name: c}
    then: 0s
  - cluster: {project: acme-prod, location: europe-west4, name: d}
    then: 0s
  - cluster: {project: acme-prod, location: europe-west4, name: e}
    then: 0s
  - cluster: {project: acme-prod, location: europe-west4, name: f}
    then: 0s
  - cluster: {project: acme-prod, location: europe-west4, name: g}
    then: 0s
  - cluster: {project: acme-prod, location: europe-west4, name: h}
    then: 0s
  - wait: 7m
    then: 0s
  - publish: projects/acme-prod/locations/europe-west4/clusters/a
    then: 1m
    expect:
      records: {acme-prod_europe-west4_a: {state: Enrolled}, acme-prod_europe-west4_b: null}
  - publish: projects/acme-prod/zones/europe-west4/clusters/b
    then: 1m
    expect:
      records: {acme-prod_europe-west4_b: {state: Enrolled}, acme-prod_europe-west4_c: null}
  - publish: //container.googleapis.com/projects/acme-prod/locations/europe-west4/clusters/c
    then: 1m
    expect:
      records: {acme-prod_europe-west4_c: {state: Enrolled}, acme-prod_europe-west4_d: null}
  - publish: https://container.googleapis.com/v1/projects/acme-prod/locations/europe-west4/clusters/d
    then: 1m
    expect:
      records: {acme-prod_europe-west4_d: {state: Enrolled}, acme-prod_europe-west4_e: null}
  - publish: 200/europe-west4/e
    then: 1m
    expect:
      records: {acme-prod_europe-west4_e: {state: Enrolled}, acme-prod_europe-west4_f: null}
  - publish: gke_acme-prod_europe-west4_f
    then: 1m
    expect:
      records: {acme-prod_europe-west4_f: {state: Enrolled}, acme-prod_europe-west4_g: null}
  - publish: {cluster: acme-prod/europe-west4/g}
    then: 1m
    expect:
      records: {acme-prod_europe-west4_g: {state: Enrolled}, acme-prod_europe-west4_h: null}
