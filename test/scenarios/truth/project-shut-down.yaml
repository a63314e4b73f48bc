# A day after a project was shut down, its clusters are gone and our memberships are freed. Someone else's stays.
# If the project is restored after that, its cluster is registered again.
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
given:
  - feature: {project: acme-fleet, name: servicemesh}
  - policy: {id: main, doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}, features: {servicemesh: {management: automatic}}}}
steps:
  - cluster: {project: acme-prod, location: europe-west4, name: web, autopilot: {enabled: true}}
  - cluster: {project: acme-prod, location: europe-west4, name: theirs, autopilot: {enabled: true}, fleet: {project: acme-fleet}}
  - project: {id: acme-prod, state: DELETE_REQUESTED}
    then: 23h55m
    expect:
      records:
        acme-prod_europe-west4_web: {state: Skipped, reason: ProjectShutDown, health: null, membership: {outcome: Created}}
        acme-prod_europe-west4_theirs: {state: Skipped, reason: ProjectShutDown}
      memberships:
        - name: projects/acme-fleet/locations/europe-west4/memberships/web
        - name: projects/acme-fleet/locations/europe-west4/memberships/theirs
  - wait: 15m
    expect:
      records:
        acme-prod_europe-west4_web: {state: Removed, reason: null, fix: null, nextAttemptAt: null}
        acme-prod_europe-west4_theirs:
          state: Removed
          fix: gcloud container fleet memberships delete theirs --location europe-west4 --project acme-fleet
  - project: {id: acme-prod, state: ACTIVE}
    then: 2h
expect:
  records:
    acme-prod_europe-west4_web: {state: Enrolled, membership: {outcome: Created}, features: {servicemesh: {outcome: Applied, health: Healthy}}}
    acme-prod_europe-west4_theirs: {state: Enrolled, membership: {outcome: Adopted}}
