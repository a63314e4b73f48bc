# Written by record.sh. Do not edit.
release: 78ad9d0
before:
  - startedAt: 2026-01-05T09:00:00Z
    requests:
      - at: 2026-01-05T09:06:00Z
        method: POST
        url: https://gkehub.googleapis.com/v1beta1/projects/acme/locations/us-east1/memberships?%24alt=json%3Benum-encoding%3Dint&membershipId=web&requestId=fef55fe0-e125-450a-a608-d5e20ffc2d12
        body: '{"endpoint":{"gkeCluster":{"resourceLink":"//container.googleapis.com/projects/acme/locations/us-east1/clusters/web"}},"labels":{"fleet-enroller-cluster-id":"d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab3"}}'
        operation: projects/acme/locations/us-east1/operations/operation-1767603960000-7902699b-e42c-4a8e-86fb-bb4501726517
      - at: 2026-01-05T09:06:05.5Z
        method: PATCH
        url: https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/web/features/configmanagement?allowMissing=true&alt=json&fields=name%2Cdone%2Cerror&prettyPrint=false&requestId=ee635acc-a8a1-42d7-a766-63f3d4157247&updateMask=spec
        body: '{"spec":{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}}}}}'
        operation: projects/acme/locations/us-east1/operations/operation-1767603965500-4fc82b26-aecb-47d2-868c-4efbe3581732
  - startedAt: 2026-01-05T09:20:00Z
  - startedAt: 2026-01-05T09:20:00Z
  - startedAt: 2026-01-05T09:25:00Z
upgradeAt: 2026-01-05T10:50:00Z
clusterIds:
  projects/acme/locations/us-east1/clusters/web: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
membershipUniqueIds:
  projects/acme/locations/us-east1/memberships/web: e7f6c011-776e-4db7-8d33-0b54174fd76f
firestore:
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_web
    createTime: 2026-01-05T09:00:00.000003Z
    updateTime: 2026-01-05T10:42:00.000001Z
    fields:
      attempts: 0
      cluster: projects/acme/locations/us-east1/clusters/web
      clusterId: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
      creator: user@example.com
      features:
        configmanagement:
          health: Healthy
          outcome: Applied
      fix: 'To end it early: enroller hold projects/acme/locations/us-east1/clusters/web --release'
      membership:
        name: projects/acme/locations/us-east1/memberships/web
        outcome: Created
      memory: '{"clusterId":"d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35","claim":"projects/acme/locations/us-east1/memberships/web","uniqueId":"e7f6c011-776e-4db7-8d33-0b54174fd76f","features":{"configmanagement":{"writes":[{"want":{"configSync.git.policyDir":"\"v1\"","configSync.git.secretType":"\"none\"","configSync.git.syncRepo":"\"https://git.example/config\""},"implied":["configSync.enabled"],"spec":{"configSync.enabled":"true","configSync.git.policyDir":"\"v1\"","configSync.git.secretType":"\"none\"","configSync.git.syncRepo":"\"https://git.example/config\"","version":"\"1.22.2\""},"changed":["configSync.enabled","configSync.git.policyDir","configSync.git.secretType","configSync.git.syncRepo"],"confirmed":true}],"writtenAt":"2026-01-05T09:06:07.5Z","outcome":"Applied","settled":"88a0569eade14ca082bc"}}}'
      message: On hold until 2026-01-05T13:20:00Z. incident
      nextAttemptAt: 2026-01-05T10:52:00Z
      policies:
        - prod
      project: acme
      reason: OnHold
      revisions:
        prod: 1
      schemaVersion: 1
      sequence: 5
      state: Skipped
      stateSince: 2026-01-05T09:22:00Z
      updatedAt: 2026-01-05T10:42:00Z
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_web/history/20260105T090000Z-000001
    createTime: 2026-01-05T09:00:00.000003Z
    updateTime: 2026-01-05T09:00:00.000003Z
    fields:
      at: 2026-01-05T09:00:00Z
      clusterId: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
      creator: user@example.com
      expireAt: 2027-02-09T09:00:00Z
      message: The cluster is PROVISIONING.
      reason: ClusterNotReady
      revisions:
        prod: 1
      sequence: 1
      state: Waiting
      trigger: cluster created
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_web/history/20260105T090607Z-000002
    createTime: 2026-01-05T09:06:07.5Z
    updateTime: 2026-01-05T09:06:07.5Z
    fields:
      at: 2026-01-05T09:06:07.5Z
      clusterId: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
      creator: user@example.com
      expireAt: 2027-02-09T09:06:07.5Z
      health:
        configmanagement: Pending
      message: Enrolled as projects/acme/locations/us-east1/memberships/web.
      revisions:
        prod: 1
      sequence: 2
      state: Enrolled
      stateBefore: Waiting
      trigger: cluster created
      writes:
        - action: Register
          operation: projects/acme/locations/us-east1/operations/operation-1767603960000-7902699b-e42c-4a8e-86fb-bb4501726517
          resource: projects/acme/locations/us-east1/memberships/web
          summary: register as web in fleet acme, us-east1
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
          operation: projects/acme/locations/us-east1/operations/operation-1767603965500-4fc82b26-aecb-47d2-868c-4efbe3581732
          resource: projects/acme/locations/us-east1/memberships/web/features/configmanagement
          summary: 'apply configmanagement: the cluster has no settings yet'
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_web/history/20260105T090700Z-000003
    createTime: 2026-01-05T09:07:00.000001Z
    updateTime: 2026-01-05T09:07:00.000001Z
    fields:
      at: 2026-01-05T09:07:00Z
      clusterId: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
      creator: user@example.com
      expireAt: 2027-02-09T09:07:00Z
      health:
        configmanagement: Pending
      message: Enrolled as projects/acme/locations/us-east1/memberships/web.
      revisions:
        prod: 1
      sequence: 3
      state: Enrolled
      stateBefore: Enrolled
      trigger: tick
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_web/history/20260105T090900Z-000004
    createTime: 2026-01-05T09:09:00.000001Z
    updateTime: 2026-01-05T09:09:00.000001Z
    fields:
      at: 2026-01-05T09:09:00Z
      clusterId: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
      creator: user@example.com
      expireAt: 2027-02-09T09:09:00Z
      health:
        configmanagement: Healthy
      message: Enrolled as projects/acme/locations/us-east1/memberships/web.
      revisions:
        prod: 1
      sequence: 4
      state: Enrolled
      stateBefore: Enrolled
      trigger: tick
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_web/history/20260105T092200Z-000005
    createTime: 2026-01-05T09:22:00.000007Z
    updateTime: 2026-01-05T09:22:00.000007Z
    fields:
      at: 2026-01-05T09:22:00Z
      clusterId: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
      creator: user@example.com
      expireAt: 2027-02-09T09:22:00Z
      health:
        configmanagement: Healthy
      message: On hold until 2026-01-05T13:20:00Z. incident
      reason: OnHold
      revisions:
        prod: 1
      sequence: 5
      state: Skipped
      stateBefore: Enrolled
      trigger: policy prod
  - name: projects/enroller-ops/databases/(default)/documents/holds/acme_us-east1_web
    createTime: 2026-01-05T09:20:00.000001Z
    updateTime: 2026-01-05T09:20:00.000001Z
    fields:
      for: 4h
      reason: incident
  - name: projects/enroller-ops/databases/(default)/documents/policies/prod
    createTime: 2026-01-05T09:00:00Z
    updateTime: 2026-01-05T09:20:00.000002Z
    fields:
      features:
        configmanagement:
          configSync:
            git:
              policyDir: v2
              secretType: none
              syncRepo: https://git.example/config
      match:
        all: true
      mode: enforce
  - name: projects/enroller-ops/databases/(default)/documents/policyStatus/prod
    createTime: 2026-01-05T09:00:00.000001Z
    updateTime: 2026-01-05T09:23:00.000003Z
    fields:
      announced: a9883049467117df9462
      checkedWith: 055539df4a0b804c58ca
      editedAt: 2026-01-05T09:20:00.000002Z
      errors: []
      liveAt: 2026-01-05T09:22:00Z
      liveDigest: a93fc4a7bfdfc66b0969
      liveRevision: 2
      matchedClusters: 1
      mode: enforce
      rollout:
        completed:
          at: 2026-01-05T09:23:00Z
          digest: a93fc4a7bfdfc66b0969
          enforced: true
          revision: 2
        earlier:
          at: 2026-01-05T09:00:00Z
          digest: 9fdaff71340a5ee27c5e
          enforced: true
          revision: 1
        message: Revision 2 applies to every cluster that it matches.
        reached: 1
        sequence: 2
        settings: '{"Waves":[{"Count":1,"Percent":0},{"Count":0,"Percent":10},{"Count":0,"Percent":100}],"Soak":600000000000,"MaxFailures":0,"Paused":false,"Canaries":null}'
        startedAt: 2026-01-05T09:22:00Z
        state: Complete
        total: 1
        wave: 1
      updatedAt: 2026-01-05T09:23:00Z
      valid: true
      warnings: []
      wouldBlock: 0
      wouldChange: 0
  - name: projects/enroller-ops/databases/(default)/documents/policyStatus/prod/revisions/000001
    createTime: 2026-01-05T09:00:00.000001Z
    updateTime: 2026-01-05T09:00:00.000001Z
    fields:
      digest: 9fdaff71340a5ee27c5e
      document: '{"features":{"configmanagement":{"configSync":{"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}}}},"match":{"all":true},"mode":"enforce","priority":0}'
      liveAt: 2026-01-05T09:00:00Z
      number: 1
  - name: projects/enroller-ops/databases/(default)/documents/policyStatus/prod/revisions/000002
    createTime: 2026-01-05T09:22:00.000001Z
    updateTime: 2026-01-05T09:22:00.000001Z
    fields:
      digest: a93fc4a7bfdfc66b0969
      document: '{"features":{"configmanagement":{"configSync":{"git":{"policyDir":"v2","secretType":"none","syncRepo":"https://git.example/config"}}}},"match":{"all":true},"mode":"enforce","priority":0}'
      liveAt: 2026-01-05T09:22:00Z
      number: 2
  - name: projects/enroller-ops/databases/(default)/documents/policyStatus/prod/rollouts/queue
    createTime: 2026-01-05T09:22:00.000005Z
    updateTime: 2026-01-05T09:22:00.000005Z
    fields:
      queue: H4sIAAAAAAAA/wTAwQqDMAwG4Pse4z93hNGNQV9FPMSYQ6VaaVIUxHf3Gy4IEvZWFxU3YlmVShX2XDejbm9l8w9J6ebajA6dEJCRMH//8aeREXAieet6j68nAAD//87AWP9QAAAA
  - name: projects/enroller-ops/databases/(default)/documents/system/catalog
    createTime: 2026-01-05T09:00:00.000001Z
    updateTime: 2026-01-05T09:23:00.000001Z
    fields:
      generation: 5
  - name: projects/enroller-ops/databases/(default)/documents/system/settings
    createTime: 2026-01-05T09:00:00.000002Z
    updateTime: 2026-01-05T09:00:00.000002Z
    fields:
      variables:
        ENROLLER_FLEETS: ""
        ENROLLER_POLICY_DATABASE: ""
        ENROLLER_READ_ONLY: ""
        ENROLLER_SERVICE_ACCOUNT: ""
        ENROLLER_SOURCES: ""
        ENROLLER_TOPIC: ""
  - name: projects/enroller-ops/databases/(default)/documents/tasks/policy-3a311c7360f57ecf489e
    createTime: 2026-01-05T09:22:00.000002Z
    updateTime: 2026-01-05T09:23:00.000005Z
    fields:
      expireAt: 2026-01-12T09:23:00Z
      kind: policy
      last:
        clusters: 1
        finishedAt: 2026-01-05T09:23:00Z
        messages: 0
        projects: 1
        unreadableCount: 0
      policy: prod
      tally:
        clusters: 0
        messages: 0
        projects: 0
        unreadableCount: 0
  - name: projects/enroller-ops/databases/(default)/documents/tasks/sweep
    createTime: 2026-01-05T09:01:00.000001Z
    updateTime: 2026-01-05T10:01:00.000002Z
    fields:
      kind: sweep
      last:
        clusters: 1
        finishedAt: 2026-01-05T10:01:00Z
        messages: 0
        projects: 1
        unreadableCount: 0
      nextAttemptAt: 2026-01-05T11:01:00Z
      tally:
        clusters: 0
        messages: 0
        projects: 0
        unreadableCount: 0
after:
  - specs:
      projects/100/locations/us-east1/memberships/web configmanagement: '{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}},"version":"1.22.2"},"origin":{"type":"USER"}}'
    changed:
      clusters/acme_us-east1_web:
        - nextAttemptAt
        - updatedAt
      tasks/sweep:
        - last/finishedAt
        - nextAttemptAt
  - specs:
      projects/100/locations/us-east1/memberships/web configmanagement: '{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}},"version":"1.22.2"},"origin":{"type":"USER"}}'
  - writes:
      - PATCH https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/web/features/configmanagement?allowMissing=true&updateMask=spec {"spec":{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v2","secretType":"none","syncRepo":"https://git.example/config"}},"version":"1.22.2"}}}
    specs:
      projects/100/locations/us-east1/memberships/web configmanagement: '{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v2","secretType":"none","syncRepo":"https://git.example/config"}},"version":"1.22.2"},"origin":{"type":"USER"}}'
    changed:
      clusters/acme_us-east1_web:
        - fix
        - memory/features/configmanagement/settled
        - memory/features/configmanagement/writtenAt
        - message
        - reason
        - revisions/prod
        - sequence
        - state
        - stateSince
