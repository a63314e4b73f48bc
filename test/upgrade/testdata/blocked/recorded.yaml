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
  - startedAt: 2026-01-05T09:10:00Z
  - startedAt: 2026-01-05T09:10:00Z
  - startedAt: 2026-01-05T09:16:00Z
  - startedAt: 2026-01-05T09:17:00Z
upgradeAt: 2026-01-05T09:37:00Z
clusterIds:
  projects/acme/locations/us-east1/clusters/db: 4fc82b26aecb47d2868c4efbe3581732a3e7cbcc6c2efb32062c08170a05eeb8
  projects/acme/locations/us-east1/clusters/web: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
membershipUniqueIds:
  projects/acme/locations/us-east1/memberships/db: 8527a891-e224-4369-80ff-32ca212b45bc
  projects/acme/locations/us-east1/memberships/web: e7f6c011-776e-4db7-8d33-0b54174fd76f
firestore:
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_db
    createTime: 2026-01-05T09:10:00.000001Z
    updateTime: 2026-01-05T09:36:00.000001Z
    fields:
      attempts: 6
      cluster: projects/acme/locations/us-east1/clusters/db
      clusterId: 4fc82b26aecb47d2868c4efbe3581732a3e7cbcc6c2efb32062c08170a05eeb8
      creator: user@example.com
      features:
        configmanagement:
          fields:
            - configSync.git.policyDir
            - configSync.git.syncRepo
            - version
          health: Healthy
          message: 'Someone else set configmanagement on this cluster: configSync.git.policyDir is "", and policy prod wants "v1", configSync.git.syncRepo is "https://git.example/theirs", and policy prod wants "https://git.example/config", version is "1.22.2", and policy prod wants "1.15.1".'
          outcome: Conflict
          reason: FeatureConflict
      fix: 'Make the policy or the cluster''s settings agree, or set onConflict: overwrite in the policy.'
      membership:
        name: projects/acme/locations/us-east1/memberships/db
        outcome: Adopted
      memory: '{"clusterId":"4fc82b26aecb47d2868c4efbe3581732a3e7cbcc6c2efb32062c08170a05eeb8","uniqueId":"8527a891-e224-4369-80ff-32ca212b45bc","features":{"configmanagement":{"pinned":true}}}'
      message: 'Someone else set configmanagement on this cluster: configSync.git.policyDir is "", and policy prod wants "v1", configSync.git.syncRepo is "https://git.example/theirs", and policy prod wants "https://git.example/config", version is "1.22.2", and policy prod wants "1.15.1".'
      nextAttemptAt: 2026-01-05T09:46:34.267223Z
      policies:
        - prod
      project: acme
      reason: FeatureConflict
      revisions:
        prod: 1
      schemaVersion: 1
      sequence: 4
      state: Blocked
      stateSince: 2026-01-05T09:16:00Z
      updatedAt: 2026-01-05T09:36:00Z
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_db/history/20260105T091000Z-000001
    createTime: 2026-01-05T09:10:00.000001Z
    updateTime: 2026-01-05T09:10:00.000001Z
    fields:
      at: 2026-01-05T09:10:00Z
      clusterId: 4fc82b26aecb47d2868c4efbe3581732a3e7cbcc6c2efb32062c08170a05eeb8
      creator: user@example.com
      expireAt: 2027-02-09T09:10:00Z
      message: The cluster is PROVISIONING.
      reason: ClusterNotReady
      revisions:
        prod: 1
      sequence: 1
      state: Waiting
      trigger: cluster created
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_db/history/20260105T091600Z-000002
    createTime: 2026-01-05T09:16:00.000002Z
    updateTime: 2026-01-05T09:16:00.000002Z
    fields:
      at: 2026-01-05T09:16:00Z
      clusterId: 4fc82b26aecb47d2868c4efbe3581732a3e7cbcc6c2efb32062c08170a05eeb8
      creator: user@example.com
      expireAt: 2027-02-09T09:16:00Z
      message: 'Google refused features.configmanagement.version from policy prod. Could not apply configmanagement: InvalidValueError for field version: unsupported version 1.15.1 for Membership db'
      reason: SpecRejected
      revisions:
        prod: 1
      sequence: 2
      state: Blocked
      stateBefore: Waiting
      trigger: tick
      writes:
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
            - after: 1.15.1
              field: version
          error: 'InvalidValueError for field version: unsupported version 1.15.1 for Membership db'
          feature: configmanagement
          resource: projects/acme/locations/us-east1/memberships/db/features/configmanagement
          summary: 'apply configmanagement: the cluster has no settings yet'
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_db/history/20260105T091800Z-000003
    createTime: 2026-01-05T09:18:00.000001Z
    updateTime: 2026-01-05T09:18:00.000001Z
    fields:
      at: 2026-01-05T09:18:00Z
      clusterId: 4fc82b26aecb47d2868c4efbe3581732a3e7cbcc6c2efb32062c08170a05eeb8
      creator: user@example.com
      expireAt: 2027-02-09T09:18:00Z
      health:
        configmanagement: Pending
      message: 'Someone else set configmanagement on this cluster: configSync.git.policyDir is "", and policy prod wants "v1", configSync.git.syncRepo is "https://git.example/theirs", and policy prod wants "https://git.example/config", version is "1.22.2", and policy prod wants "1.15.1".'
      reason: FeatureConflict
      revisions:
        prod: 1
      sequence: 3
      state: Blocked
      stateBefore: Blocked
      trigger: tick
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_db/history/20260105T091900Z-000004
    createTime: 2026-01-05T09:19:00.000001Z
    updateTime: 2026-01-05T09:19:00.000001Z
    fields:
      at: 2026-01-05T09:19:00Z
      clusterId: 4fc82b26aecb47d2868c4efbe3581732a3e7cbcc6c2efb32062c08170a05eeb8
      creator: user@example.com
      expireAt: 2027-02-09T09:19:00Z
      health:
        configmanagement: Healthy
      message: 'Someone else set configmanagement on this cluster: configSync.git.policyDir is "", and policy prod wants "v1", configSync.git.syncRepo is "https://git.example/theirs", and policy prod wants "https://git.example/config", version is "1.22.2", and policy prod wants "1.15.1".'
      reason: FeatureConflict
      revisions:
        prod: 1
      sequence: 4
      state: Blocked
      stateBefore: Blocked
      trigger: tick
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_web
    createTime: 2026-01-05T09:00:00.000003Z
    updateTime: 2026-01-05T09:26:00.000001Z
    fields:
      attempts: 5
      cluster: projects/acme/locations/us-east1/clusters/web
      clusterId: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
      creator: user@example.com
      features:
        configmanagement:
          message: 'Google refused features.configmanagement.version from policy prod. Could not apply configmanagement: InvalidValueError for field version: unsupported version 1.15.1 for Membership web'
          outcome: Blocked
          reason: SpecRejected
      fix: Correct features.configmanagement.version in policy prod.
      membership:
        name: projects/acme/locations/us-east1/memberships/web
        outcome: Created
      memory: '{"clusterId":"d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35","claim":"projects/acme/locations/us-east1/memberships/web","uniqueId":"e7f6c011-776e-4db7-8d33-0b54174fd76f","features":{"configmanagement":{}},"attempts":{"Spec/configmanagement":{"digest":"e0699de1ece2afa72030","startedAt":"2026-01-05T09:06:05.5Z","problem":{"state":"Blocked","reason":"SpecRejected","message":"Google refused features.configmanagement.version from policy prod. Could not apply configmanagement: InvalidValueError for field version: unsupported version 1.15.1 for Membership web","fix":"Correct features.configmanagement.version in policy prod.","retryAt":"2026-01-05T15:06:05.5Z"},"failures":1,"failingSince":"2026-01-05T09:06:05.5Z","step":{"action":"ApplySpec","feature":"configmanagement","resource":"projects/acme/locations/us-east1/memberships/web/features/configmanagement","summary":"apply configmanagement"}}}}'
      message: 'Google refused features.configmanagement.version from policy prod. Could not apply configmanagement: InvalidValueError for field version: unsupported version 1.15.1 for Membership web'
      nextAttemptAt: 2026-01-05T09:40:55.598203Z
      policies:
        - prod
      project: acme
      reason: SpecRejected
      revisions:
        prod: 1
      schemaVersion: 1
      sequence: 2
      state: Blocked
      stateSince: 2026-01-05T09:06:05.5Z
      updatedAt: 2026-01-05T09:26:00Z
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
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_web/history/20260105T090605Z-000002
    createTime: 2026-01-05T09:06:05.500001Z
    updateTime: 2026-01-05T09:06:05.500001Z
    fields:
      at: 2026-01-05T09:06:05.5Z
      clusterId: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
      creator: user@example.com
      expireAt: 2027-02-09T09:06:05.5Z
      message: 'Google refused features.configmanagement.version from policy prod. Could not apply configmanagement: InvalidValueError for field version: unsupported version 1.15.1 for Membership web'
      reason: SpecRejected
      revisions:
        prod: 1
      sequence: 2
      state: Blocked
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
            - after: 1.15.1
              field: version
          error: 'InvalidValueError for field version: unsupported version 1.15.1 for Membership web'
          feature: configmanagement
          resource: projects/acme/locations/us-east1/memberships/web/features/configmanagement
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
          version: 1.15.1
      match:
        all: true
      mode: enforce
  - name: projects/enroller-ops/databases/(default)/documents/policyStatus/prod
    createTime: 2026-01-05T09:00:00.000001Z
    updateTime: 2026-01-05T09:01:00.000004Z
    fields:
      announced: 4b9f9d0f65ebdc3e6f56
      checkedWith: 055539df4a0b804c58ca
      editedAt: 2026-01-05T09:00:00Z
      errors: []
      liveAt: 2026-01-05T09:00:00Z
      liveDigest: 07f0a1c87c4cc4103edd
      liveRevision: 1
      matchedClusters: 1
      mode: enforce
      rollout:
        completed:
          at: 2026-01-05T09:00:00Z
          digest: 07f0a1c87c4cc4103edd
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
      digest: 07f0a1c87c4cc4103edd
      document: '{"features":{"configmanagement":{"configSync":{"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}},"version":"1.15.1"}},"match":{"all":true},"mode":"enforce","priority":0}'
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
        ENROLLER_FLEETS: ""
        ENROLLER_POLICY_DATABASE: ""
        ENROLLER_READ_ONLY: ""
        ENROLLER_SERVICE_ACCOUNT: ""
        ENROLLER_SOURCES: ""
        ENROLLER_TOPIC: ""
  - name: projects/enroller-ops/databases/(default)/documents/tasks/sweep
    createTime: 2026-01-05T09:01:00.000001Z
    updateTime: 2026-01-05T09:01:00.000005Z
    fields:
      kind: sweep
      last:
        clusters: 1
        finishedAt: 2026-01-05T09:01:00Z
        messages: 0
        projects: 1
        unreadableCount: 0
      nextAttemptAt: 2026-01-05T10:01:00Z
      tally:
        clusters: 0
        messages: 0
        projects: 0
        unreadableCount: 0
after:
  - specs:
      projects/100/locations/us-east1/memberships/db configmanagement: '{"configmanagement":{"configSync":{"enabled":true,"git":{"secretType":"none","syncRepo":"https://git.example/theirs"}},"version":"1.22.2"},"origin":{"type":"USER"}}'
    changed:
      clusters/acme_us-east1_db:
        - attempts
        - nextAttemptAt
        - updatedAt
      clusters/acme_us-east1_web:
        - attempts
        - nextAttemptAt
        - updatedAt
      policyStatus/prod:
        - matchedClusters
        - wouldBlock
      tasks/sweep:
        - last/clusters
        - last/finishedAt
        - nextAttemptAt
  - writes:
      - PATCH https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/web/features/configmanagement?allowMissing=true&updateMask=spec {"spec":{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}}}}}
    specs:
      projects/100/locations/us-east1/memberships/db configmanagement: '{"configmanagement":{"configSync":{"enabled":true,"git":{"secretType":"none","syncRepo":"https://git.example/theirs"}},"version":"1.22.2"},"origin":{"type":"USER"}}'
      projects/100/locations/us-east1/memberships/web configmanagement: '{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}},"version":"1.22.2"},"origin":{"type":"USER"}}'
    changed:
      clusters/acme_us-east1_db:
        - features/configmanagement/fields/2
        - features/configmanagement/message
        - message
        - revisions/prod
        - sequence
      clusters/acme_us-east1_web:
        - features/configmanagement/message
        - features/configmanagement/outcome
        - features/configmanagement/reason
        - fix
        - memory/attempts/Spec/configmanagement/digest
        - memory/attempts/Spec/configmanagement/failingSince
        - memory/attempts/Spec/configmanagement/failures
        - memory/attempts/Spec/configmanagement/problem/fix
        - memory/attempts/Spec/configmanagement/problem/message
        - memory/attempts/Spec/configmanagement/problem/reason
        - memory/attempts/Spec/configmanagement/problem/retryAt
        - memory/attempts/Spec/configmanagement/problem/state
        - memory/attempts/Spec/configmanagement/startedAt
        - memory/attempts/Spec/configmanagement/step/action
        - memory/attempts/Spec/configmanagement/step/feature
        - memory/attempts/Spec/configmanagement/step/resource
        - memory/attempts/Spec/configmanagement/step/summary
        - message
        - reason
        - revisions/prod
        - sequence
        - state
        - stateSince
      policies/prod:
        - features/configmanagement/version
      policyStatus/prod:
        - announced
        - editedAt
        - liveAt
        - liveDigest
        - liveRevision
        - rollout/completed/at
        - rollout/completed/digest
        - rollout/completed/revision
        - rollout/message
        - rollout/reached
        - rollout/sequence
        - rollout/startedAt
        - rollout/total
        - rollout/wave
        - updatedAt
      system/catalog:
        - generation
