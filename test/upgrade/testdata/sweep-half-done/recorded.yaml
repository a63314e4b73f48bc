# Written by record.sh. Do not edit.
release: 78ad9d0
before:
  - startedAt: 2026-01-05T09:00:00Z
    requests:
      - at: 2026-01-05T09:01:00Z
        method: POST
        url: https://gkehub.googleapis.com/v1beta1/projects/acme/locations/us-east1/memberships?%24alt=json%3Benum-encoding%3Dint&membershipId=web-a&requestId=6ae6783f-4fbd-491b-aeb8-8b73a48ed247
        body: '{"endpoint":{"gkeCluster":{"resourceLink":"//container.googleapis.com/projects/team-a/locations/us-east1/clusters/web-a"}},"labels":{"fleet-enroller-cluster-id":"d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab3"}}'
        operation: projects/acme/locations/us-east1/operations/operation-1767603660000-19581e27-de7c-4d00-8f1c-e50b2047e7a5
      - at: 2026-01-05T09:01:05.5Z
        method: PATCH
        url: https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/web-a/features/configmanagement?allowMissing=true&alt=json&fields=name%2Cdone%2Cerror&prettyPrint=false&requestId=0cd87274-d670-44ca-af0e-0d36c8496db7&updateMask=spec
        body: '{"spec":{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}}}}}'
        operation: projects/acme/locations/us-east1/operations/operation-1767603665500-3fdba35f-04dc-4c46-8986-c992bcf87554
  - startedAt: 2026-01-05T09:01:30Z
upgradeAt: 2026-01-05T09:01:30Z
clusterIds:
  projects/team-a/locations/us-east1/clusters/web-a: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
  projects/team-b/locations/us-east1/clusters/web-b: 4b227777d4dd1fc61c6f884f48641d02b4d121d3fd328cb08b5531fcacdabf8a
  projects/team-c/locations/us-east1/clusters/web-c: e7f6c011776e8db7cd330b54174fd76f7d0216b612387a5ffcfb81e6f0919683
membershipUniqueIds:
  projects/acme/locations/us-east1/memberships/web-a: 2c624232-cdd2-4177-8294-dfbb310aca00
firestore:
  - name: projects/enroller-ops/databases/(default)/documents/clusters/team-a_us-east1_web-a
    createTime: 2026-01-05T09:01:00.000004Z
    updateTime: 2026-01-05T09:01:07.5Z
    fields:
      attempts: 0
      cluster: projects/team-a/locations/us-east1/clusters/web-a
      clusterId: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
      features:
        configmanagement:
          health: Pending
          outcome: Applied
      membership:
        name: projects/acme/locations/us-east1/memberships/web-a
        outcome: Created
      memory: '{"clusterId":"d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35","claim":"projects/acme/locations/us-east1/memberships/web-a","uniqueId":"2c624232-cdd2-4177-8294-dfbb310aca00","joinedAt":"2026-01-05T09:01:05.5Z","features":{"configmanagement":{"writes":[{"want":{"configSync.git.policyDir":"\"v1\"","configSync.git.secretType":"\"none\"","configSync.git.syncRepo":"\"https://git.example/config\""},"implied":["configSync.enabled"],"spec":{"configSync.enabled":"true","configSync.git.policyDir":"\"v1\"","configSync.git.secretType":"\"none\"","configSync.git.syncRepo":"\"https://git.example/config\"","version":"\"1.22.2\""},"changed":["configSync.enabled","configSync.git.policyDir","configSync.git.secretType","configSync.git.syncRepo"],"confirmed":true}],"writtenAt":"2026-01-05T09:01:07.5Z","unwellSince":"2026-01-05T09:01:07.5Z","outcome":"Applied","settled":"88a0569eade14ca082bc"}}}'
      message: Enrolled as projects/acme/locations/us-east1/memberships/web-a.
      nextAttemptAt: 2026-01-05T09:01:52.5Z
      policies:
        - prod
      project: team-a
      revisions:
        prod: 1
      schemaVersion: 1
      sequence: 1
      state: Enrolled
      stateSince: 2026-01-05T09:01:07.5Z
      updatedAt: 2026-01-05T09:01:07.5Z
  - name: projects/enroller-ops/databases/(default)/documents/clusters/team-a_us-east1_web-a/history/20260105T090107Z-000001
    createTime: 2026-01-05T09:01:07.5Z
    updateTime: 2026-01-05T09:01:07.5Z
    fields:
      at: 2026-01-05T09:01:07.5Z
      clusterId: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
      expireAt: 2027-02-09T09:01:07.5Z
      health:
        configmanagement: Pending
      message: Enrolled as projects/acme/locations/us-east1/memberships/web-a.
      revisions:
        prod: 1
      sequence: 1
      state: Enrolled
      trigger: sweep
      writes:
        - action: Register
          operation: projects/acme/locations/us-east1/operations/operation-1767603660000-19581e27-de7c-4d00-8f1c-e50b2047e7a5
          resource: projects/acme/locations/us-east1/memberships/web-a
          summary: register as web-a in fleet acme, us-east1
        - action: ApplySpec
          changes:
            - after: "true"
              field: configSync.enabled
            - after: v1
              field: configSync.git.policyDir
            - after: none
              field: configSync.git.secretType
            - after: https://git.example/config
              field: configSync.git.syncRepo
          feature: configmanagement
          operation: projects/acme/locations/us-east1/operations/operation-1767603665500-3fdba35f-04dc-4c46-8986-c992bcf87554
          resource: projects/acme/locations/us-east1/memberships/web-a/features/configmanagement
          summary: 'apply configmanagement: the cluster has no settings yet'
  - name: projects/enroller-ops/databases/(default)/documents/policies/prod
    createTime: 2026-01-05T09:00:00Z
    updateTime: 2026-01-05T09:00:00Z
    fields:
      features:
        configmanagement:
          configSync:
            git:
              policyDir: v1
              secretType: none
              syncRepo: https://git.example/config
      fleet:
        project: acme
      match:
        folders:
          - "42"
      mode: enforce
  - name: projects/enroller-ops/databases/(default)/documents/policyStatus/prod
    createTime: 2026-01-05T09:00:00.000001Z
    updateTime: 2026-01-05T09:00:00.000001Z
    fields:
      announced: 4b9f9d0f65ebdc3e6f56
      checkedWith: 055539df4a0b804c58ca
      editedAt: 2026-01-05T09:00:00Z
      errors: []
      liveAt: 2026-01-05T09:00:00Z
      liveDigest: 69386b3576a74c08ac99
      liveRevision: 1
      matchedClusters: 0
      mode: enforce
      rollout:
        completed:
          at: 2026-01-05T09:00:00Z
          digest: 69386b3576a74c08ac99
          enforced: true
          revision: 1
        message: Revision 1 applies to every cluster that it matches.
        reached: 0
        sequence: 1
        settings: '{"Waves":[{"Count":1,"Percent":0},{"Count":0,"Percent":10},{"Count":0,"Percent":100}],"Soak":600000000000,"MaxFailures":0,"Paused":false,"Canaries":null}'
        startedAt: 2026-01-05T09:00:00Z
        state: Complete
        total: 0
        wave: 0
      updatedAt: 2026-01-05T09:00:00Z
      valid: true
      warnings: []
      wouldBlock: 0
      wouldChange: 0
  - name: projects/enroller-ops/databases/(default)/documents/policyStatus/prod/revisions/000001
    createTime: 2026-01-05T09:00:00.000001Z
    updateTime: 2026-01-05T09:00:00.000001Z
    fields:
      digest: 69386b3576a74c08ac99
      document: '{"features":{"configmanagement":{"configSync":{"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}}}},"fleet":{"project":"acme"},"match":{"folders":["42"]},"mode":"enforce","priority":0}'
      liveAt: 2026-01-05T09:00:00Z
      number: 1
  - name: projects/enroller-ops/databases/(default)/documents/system/catalog
    createTime: 2026-01-05T09:00:00.000001Z
    updateTime: 2026-01-05T09:00:00.000001Z
    fields:
      generation: 1
  - name: projects/enroller-ops/databases/(default)/documents/system/settings
    createTime: 2026-01-05T09:00:00.000002Z
    updateTime: 2026-01-05T09:00:00.000002Z
    fields:
      variables:
        ENROLLER_FLEETS: '{"acme": ["folders/42"]}'
        ENROLLER_POLICY_DATABASE: ""
        ENROLLER_READ_ONLY: ""
        ENROLLER_SERVICE_ACCOUNT: ""
        ENROLLER_SOURCES: ""
        ENROLLER_TOPIC: ""
  - name: projects/enroller-ops/databases/(default)/documents/tasks/sweep
    createTime: 2026-01-05T09:01:00.000001Z
    updateTime: 2026-01-05T09:01:00.000003Z
    fields:
      kind: sweep
      nextAttemptAt: 2026-01-05T09:02:00Z
      notBefore: 2026-01-05T09:01:00Z
      remaining:
        - team-b
        - team-c
      round: 1
      startedAt: 2026-01-05T09:01:00Z
      tally:
        clusters: 1
        messages: 1
        policies:
          prod:
            matched: 1
            wouldBlock: 0
            wouldChange: 1
        projects: 2
        unreadableCount: 0
after:
  - writes:
      - POST https://gkehub.googleapis.com/v1beta1/projects/acme/locations/us-east1/memberships?membershipId=web-b {"endpoint":{"gkeCluster":{"resourceLink":"//container.googleapis.com/projects/team-b/locations/us-east1/clusters/web-b"}},"labels":{"fleet-enroller-cluster-id":"{id of web-b}"}}
      - POST https://gkehub.googleapis.com/v1beta1/projects/acme/locations/us-east1/memberships?membershipId=web-c {"endpoint":{"gkeCluster":{"resourceLink":"//container.googleapis.com/projects/team-c/locations/us-east1/clusters/web-c"}},"labels":{"fleet-enroller-cluster-id":"{id of web-c}"}}
      - PATCH https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/web-b/features/configmanagement?allowMissing=true&updateMask=spec {"spec":{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}}}}}
      - PATCH https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/web-c/features/configmanagement?allowMissing=true&updateMask=spec {"spec":{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}}}}}
    specs:
      projects/100/locations/us-east1/memberships/web-a configmanagement: '{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}},"version":"1.22.2"},"origin":{"type":"USER"}}'
      projects/100/locations/us-east1/memberships/web-b configmanagement: '{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}},"version":"1.22.2"},"origin":{"type":"USER"}}'
      projects/100/locations/us-east1/memberships/web-c configmanagement: '{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}},"version":"1.22.2"},"origin":{"type":"USER"}}'
    changed:
      clusters/team-a_us-east1_web-a:
        - features/configmanagement/health
        - memory/features/configmanagement/unwellSince
        - memory/joinedAt
        - nextAttemptAt
        - sequence
        - updatedAt
      policyStatus/prod:
        - matchedClusters
        - wouldChange
      tasks/sweep:
        - nextAttemptAt
        - notBefore
        - remaining/0
        - remaining/1
        - round
        - startedAt
        - tally/clusters
        - tally/messages
        - tally/policies/prod/matched
        - tally/policies/prod/wouldBlock
        - tally/policies/prod/wouldChange
        - tally/projects
