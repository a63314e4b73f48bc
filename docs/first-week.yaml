# The world of the README's first week: 400 clusters in 60 projects, and no policy yet.
#   enroller sandbox docs/first-week.yaml --speed 60
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
# With inherit: never, the mesh default is synced to one member at a time, and the backfill is slower.
hub: {quota: 500, inherit: atOnce}
folders: {"42": organizations/1}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: team-01, number: "201", parent: folders/42}
  - {id: team-02, number: "202", parent: folders/42}
  - {id: team-03, number: "203", parent: folders/42}
  - {id: team-04, number: "204", parent: folders/42}
  - {id: team-05, number: "205", parent: folders/42}
  - {id: team-06, number: "206", parent: folders/42}
  - {id: team-07, number: "207", parent: folders/42}
  - {id: team-08, number: "208", parent: folders/42}
  - {id: team-09, number: "209", parent: folders/42}
  - {id: team-10, number: "210", parent: folders/42}
  - {id: team-11, number: "211", parent: folders/42}
  - {id: team-12, number: "212", parent: folders/42}
  - {id: team-13, number: "213", parent: folders/42}
  - {id: team-14, number: "214", parent: folders/42}
  - {id: team-15, number: "215", parent: folders/42}
  - {id: team-16, number: "216", parent: folders/42}
  - {id: team-17, number: "217", parent: folders/42}
  - {id: team-18, number: "218", parent: folders/42}
  - {id: team-19, number: "219", parent: folders/42}
  - {id: team-20, number: "220", parent: folders/42}
  - {id: team-21, number: "221", parent: folders/42}
  - {id: team-22, number: "222", parent: folders/42}
  - {id: team-23, number: "223", parent: folders/42}
  - {id: team-24, number: "224", parent: folders/42}
  - {id: team-25, number: "225", parent: folders/42}
  - {id: team-26, number: "226", parent: folders/42}
  - {id: team-27, number: "227", parent: folders/42}
  - {id: team-28, number: "228", parent: folders/42}
  - {id: team-29, number: "229", parent: folders/42}
  - {id: team-30, number: "230", parent: folders/42}
  - {id: team-31, number: "231", parent: folders/42}
  - {id: team-32, number: "232", parent: folders/42}
  - {id: team-33, number: "233", parent: folders/42}
  - {id: team-34, number: "234", parent: folders/42}
  - {id: team-35, number: "235", parent: folders/42}
  - {id: team-36, number: "236", parent: folders/42}
  - {id: team-37, number: "237", parent: folders/42}
  - {id: team-38, number: "238", parent: folders/42}
  - {id: team-39, number: "239", parent: folders/42}
  - {id: team-40, number: "240", parent: folders/42}
  - {id: team-41, number: "241", parent: folders/42}
  - {id: team-42, number: "242", parent: folders/42}
  - {id: team-43, number: "243", parent: folders/42}
  - {id: team-44, number: "244", parent: folders/42}
  - {id: team-45, number: "245", parent: folders/42}
  - {id: team-46, number: "246", parent: folders/42}
  - {id: team-47, number: "247", parent: folders/42}
  - {id: team-48, number: "248", parent: folders/42}
  - {id: team-49, number: "249", parent: folders/42}
  - {id: team-50, number: "250", parent: folders/42}
  - {id: team-51, number: "251", parent: folders/42}
  - {id: team-52, number: "252", parent: folders/42}
  - {id: team-53, number: "253", parent: folders/42}
  - {id: team-54, number: "254", parent: folders/42}
  - {id: team-55, number: "255", parent: folders/42}
  - {id: team-56, number: "256", parent: folders/42}
  - {id: team-57, number: "257", parent: folders/42}
  - {id: team-58, number: "258", parent: folders/42}
  - {id: team-59, number: "259", parent: folders/42}
  - {id: team-60, number: "260", parent: folders/42}
given:
  - feature: {project: acme-fleet, name: servicemesh, fleetDefaultMemberConfig: {mesh: {management: MANAGEMENT_AUTOMATIC}}}
  - feature: {project: acme-fleet, name: configmanagement}

  # Set up by hand: the one to import from.
  - cluster: {project: team-01, location: europe-west4, name: web, fleet: {project: acme-fleet}, workloadIdentityConfig: {workloadPool: team-01.svc.id.goog}}
  - edit:
      membership: projects/acme-fleet/locations/europe-west4/memberships/web
      feature: configmanagement
      set: {configSync.enabled: true, configSync.git.syncRepo: "https://git.example/acme/config", configSync.git.secretType: none}

  # Will get stuck: the mesh needs Workload Identity.
  - cluster: {project: team-17, location: us-central1, name: legacy}
  # Will get stuck: it is in its own project's fleet.
  - cluster: {project: team-33, location: us-east1, name: batch, fleet: {project: team-33}, workloadIdentityConfig: {workloadPool: team-33.svc.id.goog}}
  # Will get stuck: it syncs from another repository.
  - cluster: {project: team-48, location: europe-west4, name: shop, fleet: {project: acme-fleet}, workloadIdentityConfig: {workloadPool: team-48.svc.id.goog}}
  - edit:
      membership: projects/acme-fleet/locations/europe-west4/memberships/shop
      feature: configmanagement
      set: {configSync.enabled: true, configSync.git.syncRepo: "https://git.example/acme/old-config", configSync.git.secretType: none}

  # The other 396.
  - cluster: {project: team-01, location: europe-west4, name: app01, count: 7, workloadIdentityConfig: {workloadPool: team-01.svc.id.goog}}
  - cluster: {project: team-02, location: us-central1, name: app02, count: 7, workloadIdentityConfig: {workloadPool: team-02.svc.id.goog}}
  - cluster: {project: team-03, location: us-east1, name: app03, count: 7, workloadIdentityConfig: {workloadPool: team-03.svc.id.goog}}
  - cluster: {project: team-04, location: europe-west4, name: app04, count: 7, workloadIdentityConfig: {workloadPool: team-04.svc.id.goog}}
  - cluster: {project: team-05, location: us-central1, name: app05, count: 7, workloadIdentityConfig: {workloadPool: team-05.svc.id.goog}}
  - cluster: {project: team-06, location: us-east1, name: app06, count: 7, workloadIdentityConfig: {workloadPool: team-06.svc.id.goog}}
  - cluster: {project: team-07, location: europe-west4, name: app07, count: 7, workloadIdentityConfig: {workloadPool: team-07.svc.id.goog}}
  - cluster: {project: team-08, location: us-central1, name: app08, count: 7, workloadIdentityConfig: {workloadPool: team-08.svc.id.goog}}
  - cluster: {project: team-09, location: us-east1, name: app09, count: 7, workloadIdentityConfig: {workloadPool: team-09.svc.id.goog}}
  - cluster: {project: team-10, location: europe-west4, name: app10, count: 7, workloadIdentityConfig: {workloadPool: team-10.svc.id.goog}}
  - cluster: {project: team-11, location: us-central1, name: app11, count: 7, workloadIdentityConfig: {workloadPool: team-11.svc.id.goog}}
  - cluster: {project: team-12, location: us-east1, name: app12, count: 7, workloadIdentityConfig: {workloadPool: team-12.svc.id.goog}}
  - cluster: {project: team-13, location: europe-west4, name: app13, count: 7, workloadIdentityConfig: {workloadPool: team-13.svc.id.goog}}
  - cluster: {project: team-14, location: us-central1, name: app14, count: 7, workloadIdentityConfig: {workloadPool: team-14.svc.id.goog}}
  - cluster: {project: team-15, location: us-east1, name: app15, count: 7, workloadIdentityConfig: {workloadPool: team-15.svc.id.goog}}
  - cluster: {project: team-16, location: europe-west4, name: app16, count: 7, workloadIdentityConfig: {workloadPool: team-16.svc.id.goog}}
  - cluster: {project: team-17, location: us-central1, name: app17, count: 7, workloadIdentityConfig: {workloadPool: team-17.svc.id.goog}}
  - cluster: {project: team-18, location: us-east1, name: app18, count: 7, workloadIdentityConfig: {workloadPool: team-18.svc.id.goog}}
  - cluster: {project: team-19, location: europe-west4, name: app19, count: 7, workloadIdentityConfig: {workloadPool: team-19.svc.id.goog}}
  - cluster: {project: team-20, location: us-central1, name: app20, count: 7, workloadIdentityConfig: {workloadPool: team-20.svc.id.goog}}
  - cluster: {project: team-21, location: us-east1, name: app21, count: 7, workloadIdentityConfig: {workloadPool: team-21.svc.id.goog}}
  - cluster: {project: team-22, location: europe-west4, name: app22, count: 7, workloadIdentityConfig: {workloadPool: team-22.svc.id.goog}}
  - cluster: {project: team-23, location: us-central1, name: app23, count: 7, workloadIdentityConfig: {workloadPool: team-23.svc.id.goog}}
  - cluster: {project: team-24, location: us-east1, name: app24, count: 7, workloadIdentityConfig: {workloadPool: team-24.svc.id.goog}}
  - cluster: {project: team-25, location: europe-west4, name: app25, count: 7, workloadIdentityConfig: {workloadPool: team-25.svc.id.goog}}
  - cluster: {project: team-26, location: us-central1, name: app26, count: 7, workloadIdentityConfig: {workloadPool: team-26.svc.id.goog}}
  - cluster: {project: team-27, location: us-east1, name: app27, count: 7, workloadIdentityConfig: {workloadPool: team-27.svc.id.goog}}
  - cluster: {project: team-28, location: europe-west4, name: app28, count: 7, workloadIdentityConfig: {workloadPool: team-28.svc.id.goog}}
  - cluster: {project: team-29, location: us-central1, name: app29, count: 7, workloadIdentityConfig: {workloadPool: team-29.svc.id.goog}}
  - cluster: {project: team-30, location: us-east1, name: app30, count: 7, workloadIdentityConfig: {workloadPool: team-30.svc.id.goog}}
  - cluster: {project: team-31, location: europe-west4, name: app31, count: 7, workloadIdentityConfig: {workloadPool: team-31.svc.id.goog}}
  - cluster: {project: team-32, location: us-central1, name: app32, count: 7, workloadIdentityConfig: {workloadPool: team-32.svc.id.goog}}
  - cluster: {project: team-33, location: us-east1, name: app33, count: 7, workloadIdentityConfig: {workloadPool: team-33.svc.id.goog}}
  - cluster: {project: team-34, location: europe-west4, name: app34, count: 7, workloadIdentityConfig: {workloadPool: team-34.svc.id.goog}}
  - cluster: {project: team-35, location: us-central1, name: app35, count: 7, workloadIdentityConfig: {workloadPool: team-35.svc.id.goog}}
  - cluster: {project: team-36, location: us-east1, name: app36, count: 7, workloadIdentityConfig: {workloadPool: team-36.svc.id.goog}}
  - cluster: {project: team-37, location: europe-west4, name: app37, count: 6, workloadIdentityConfig: {workloadPool: team-37.svc.id.goog}}
  - cluster: {project: team-38, location: us-central1, name: app38, count: 6, workloadIdentityConfig: {workloadPool: team-38.svc.id.goog}}
  - cluster: {project: team-39, location: us-east1, name: app39, count: 6, workloadIdentityConfig: {workloadPool: team-39.svc.id.goog}}
  - cluster: {project: team-40, location: europe-west4, name: app40, count: 6, workloadIdentityConfig: {workloadPool: team-40.svc.id.goog}}
  - cluster: {project: team-41, location: us-central1, name: app41, count: 6, workloadIdentityConfig: {workloadPool: team-41.svc.id.goog}}
  - cluster: {project: team-42, location: us-east1, name: app42, count: 6, workloadIdentityConfig: {workloadPool: team-42.svc.id.goog}}
  - cluster: {project: team-43, location: europe-west4, name: app43, count: 6, workloadIdentityConfig: {workloadPool: team-43.svc.id.goog}}
  - cluster: {project: team-44, location: us-central1, name: app44, count: 6, workloadIdentityConfig: {workloadPool: team-44.svc.id.goog}}
  - cluster: {project: team-45, location: us-east1, name: app45, count: 6, workloadIdentityConfig: {workloadPool: team-45.svc.id.goog}}
  - cluster: {project: team-46, location: europe-west4, name: app46, count: 6, workloadIdentityConfig: {workloadPool: team-46.svc.id.goog}}
  - cluster: {project: team-47, location: us-central1, name: app47, count: 6, workloadIdentityConfig: {workloadPool: team-47.svc.id.goog}}
  - cluster: {project: team-48, location: us-east1, name: app48, count: 6, workloadIdentityConfig: {workloadPool: team-48.svc.id.goog}}
  - cluster: {project: team-49, location: europe-west4, name: app49, count: 6, workloadIdentityConfig: {workloadPool: team-49.svc.id.goog}}
  - cluster: {project: team-50, location: us-central1, name: app50, count: 6, workloadIdentityConfig: {workloadPool: team-50.svc.id.goog}}
  - cluster: {project: team-51, location: us-east1, name: app51, count: 6, workloadIdentityConfig: {workloadPool: team-51.svc.id.goog}}
  - cluster: {project: team-52, location: europe-west4, name: app52, count: 6, workloadIdentityConfig: {workloadPool: team-52.svc.id.goog}}
  - cluster: {project: team-53, location: us-central1, name: app53, count: 6, workloadIdentityConfig: {workloadPool: team-53.svc.id.goog}}
  - cluster: {project: team-54, location: us-east1, name: app54, count: 6, workloadIdentityConfig: {workloadPool: team-54.svc.id.goog}}
  - cluster: {project: team-55, location: europe-west4, name: app55, count: 6, workloadIdentityConfig: {workloadPool: team-55.svc.id.goog}}
  - cluster: {project: team-56, location: us-central1, name: app56, count: 6, workloadIdentityConfig: {workloadPool: team-56.svc.id.goog}}
  - cluster: {project: team-57, location: us-east1, name: app57, count: 6, workloadIdentityConfig: {workloadPool: team-57.svc.id.goog}}
  - cluster: {project: team-58, location: europe-west4, name: app58, count: 6, workloadIdentityConfig: {workloadPool: team-58.svc.id.goog}}
  - cluster: {project: team-59, location: us-central1, name: app59, count: 6, workloadIdentityConfig: {workloadPool: team-59.svc.id.goog}}
  - cluster: {project: team-60, location: us-east1, name: app60, count: 6, workloadIdentityConfig: {workloadPool: team-60.svc.id.goog}}
