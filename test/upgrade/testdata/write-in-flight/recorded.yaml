# Written by record.sh. Do not edit.
release: 78ad9d0
before:
  - startedAt: 2026-01-05T09:00:00Z
    requests:
      - at: 2026-01-05T09:01:00Z
        method: POST
        url: https://gkehub.googleapis.com/v1beta1/projects/acme/locations/us-east1/memberships?%24alt=json%3Benum-encoding%3Dint&membershipId=web&requestId=6eb88b73-a48e-4247-9be5-882e25796834
        body: '{"endpoint":{"gkeCluster":{"resourceLink":"//container.googleapis.com/projects/acme/locations/us-east1/clusters/web"}},"labels":{"fleet-enroller-cluster-id":"d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab3"}}'
        operation: projects/acme/locations/us-east1/operations/operation-1767603660000-7902699b-e42c-4a8e-86fb-bb4501726517
      - at: 2026-01-05T09:05:00Z
        method: PATCH
        url: https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/web/features/configmanagement?allowMissing=true&alt=json&fields=name%2Cdone%2Cerror&prettyPrint=false&requestId=1e3a9e97-e2e2-40e1-ae63-5acca8a1e2d7&updateMask=spec
        body: '{"spec":{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}}}}}'
        operation: projects/acme/locations/us-east1/operations/operation-1767603900000-4fc82b26-aecb-47d2-868c-4efbe3581732
  - startedAt: 2026-01-05T09:05:23.5Z
    requests:
      - at: 2026-01-05T09:06:23.5Z
        method: POST
        url: https://gkehub.googleapis.com/v1beta1/projects/acme/locations/us-east1/memberships?%24alt=json%3Benum-encoding%3Dint&membershipId=db&requestId=374303f2-209e-4453-bc75-18dbb4996558
        body: '{"endpoint":{"gkeCluster":{"resourceLink":"//container.googleapis.com/projects/acme/locations/us-east1/clusters/db"}},"labels":{"fleet-enroller-cluster-id":"3fdba35f04dc8c462986c992bcf875546257113072a909c162f7e470e581e27"}}'
        operation: projects/acme/locations/us-east1/operations/operation-1767603983500-4ec9599f-c203-4176-8301-536c2e091a19
upgradeAt: 2026-01-05T09:08:23.5Z
clusterIds:
  projects/acme/locations/us-east1/clusters/db: 3fdba35f04dc8c462986c992bcf875546257113072a909c162f7e470e581e278
  projects/acme/locations/us-east1/clusters/web: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
membershipUniqueIds:
  projects/acme/locations/us-east1/memberships/db: 4523540f-1504-4d17-800c-4835e85b7eef
  projects/acme/locations/us-east1/memberships/web: e7f6c011-776e-4db7-8d33-0b54174fd76f
firestore:
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_db
    createTime: 2026-01-05T09:05:23.500001Z
    updateTime: 2026-01-05T09:08:00.000001Z
    fields:
      attempts: 4
      cluster: projects/acme/locations/us-east1/clusters/db
      clusterId: 3fdba35f04dc8c462986c992bcf875546257113072a909c162f7e470e581e278
      creator: user@example.com
      features:
        configmanagement:
          outcome: Pending
      memory: '{"clusterId":"3fdba35f04dc8c462986c992bcf875546257113072a909c162f7e470e581e278","claim":"projects/acme/locations/us-east1/memberships/db","attempts":{"Register":{"digest":"aa6ff23038768bcd5f3c","requestId":"374303f2-209e-4453-bc75-18dbb4996558","operation":{"name":"projects/acme/locations/us-east1/operations/operation-1767603983500-4ec9599f-c203-4176-8301-536c2e091a19","api":"gkehub/v1beta1/create"},"startedAt":"2026-01-05T09:06:23.5Z","step":{"action":"Register","resource":"projects/acme/locations/us-east1/memberships/db","summary":"register as db in fleet acme, us-east1"}}}}'
      message: Membership projects/acme/locations/us-east1/memberships/db is CREATING.
      nextAttemptAt: 2026-01-05T09:08:26.085854Z
      policies:
        - prod
      project: acme
      reason: OperationPending
      revisions:
        prod: 1
      schemaVersion: 1
      sequence: 2
      state: Waiting
      stateSince: 2026-01-05T09:05:23.5Z
      updatedAt: 2026-01-05T09:08:00Z
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_db/history/20260105T090523Z-000001
    createTime: 2026-01-05T09:05:23.500001Z
    updateTime: 2026-01-05T09:05:23.500001Z
    fields:
      at: 2026-01-05T09:05:23.5Z
      clusterId: 3fdba35f04dc8c462986c992bcf875546257113072a909c162f7e470e581e278
      creator: user@example.com
      expireAt: 2027-02-09T09:05:23.5Z
      message: The cluster is PROVISIONING.
      reason: ClusterNotReady
      revisions:
        prod: 1
      sequence: 1
      state: Waiting
      trigger: cluster created
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_db/history/20260105T090647Z-000002
    createTime: 2026-01-05T09:06:47Z
    updateTime: 2026-01-05T09:06:47Z
    fields:
      at: 2026-01-05T09:06:47Z
      clusterId: 3fdba35f04dc8c462986c992bcf875546257113072a909c162f7e470e581e278
      creator: user@example.com
      expireAt: 2027-02-09T09:06:47Z
      message: Membership projects/acme/locations/us-east1/memberships/db is CREATING.
      reason: OperationPending
      revisions:
        prod: 1
      sequence: 2
      state: Waiting
      stateBefore: Waiting
      trigger: cluster created
      writes:
        - action: Register
          operation: projects/acme/locations/us-east1/operations/operation-1767603983500-4ec9599f-c203-4176-8301-536c2e091a19
          resource: projects/acme/locations/us-east1/memberships/db
          summary: register as db in fleet acme, us-east1
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_web
    createTime: 2026-01-05T09:00:00.000003Z
    updateTime: 2026-01-05T09:08:00.000002Z
    fields:
      attempts: 9
      cluster: projects/acme/locations/us-east1/clusters/web
      clusterId: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
      creator: user@example.com
      features:
        configmanagement:
          message: Waiting for Google to apply configmanagement.
          outcome: Pending
          reason: OperationPending
      membership:
        name: projects/acme/locations/us-east1/memberships/web
        outcome: Created
      memory: '{"clusterId":"d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35","claim":"projects/acme/locations/us-east1/memberships/web","uniqueId":"e7f6c011-776e-4db7-8d33-0b54174fd76f","joinedAt":"2026-01-05T09:05:00Z","features":{"configmanagement":{"writes":[{"want":{"configSync.git.policyDir":"\"v1\"","configSync.git.secretType":"\"none\"","configSync.git.syncRepo":"\"https://git.example/config\""},"implied":["configSync.enabled"],"spec":{"configSync.enabled":"true","configSync.git.policyDir":"\"v1\"","configSync.git.secretType":"\"none\"","configSync.git.syncRepo":"\"https://git.example/config\""},"changed":["configSync.enabled","configSync.git.policyDir","configSync.git.secretType","configSync.git.syncRepo"]}]}},"attempts":{"Spec/configmanagement":{"digest":"f9b3020adefdc4774edb","requestId":"1e3a9e97-e2e2-40e1-ae63-5acca8a1e2d7","operation":{"name":"projects/acme/locations/us-east1/operations/operation-1767603900000-4fc82b26-aecb-47d2-868c-4efbe3581732","api":"gkehub/v2"},"startedAt":"2026-01-05T09:05:00Z","step":{"action":"ApplySpec","feature":"configmanagement","resource":"projects/acme/locations/us-east1/memberships/web/features/configmanagement","summary":"apply configmanagement"}}}}'
      message: Waiting for Google to apply configmanagement.
      nextAttemptAt: 2026-01-05T09:08:25.734628Z
      policies:
        - prod
      project: acme
      reason: OperationPending
      revisions:
        prod: 1
      schemaVersion: 1
      sequence: 3
      state: Waiting
      stateSince: 2026-01-05T09:00:00Z
      updatedAt: 2026-01-05T09:08:00Z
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
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_web/history/20260105T090123Z-000002
    createTime: 2026-01-05T09:01:23.5Z
    updateTime: 2026-01-05T09:01:23.5Z
    fields:
      at: 2026-01-05T09:01:23.5Z
      clusterId: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
      creator: user@example.com
      expireAt: 2027-02-09T09:01:23.5Z
      message: Membership projects/acme/locations/us-east1/memberships/web is CREATING.
      reason: OperationPending
      revisions:
        prod: 1
      sequence: 2
      state: Waiting
      stateBefore: Waiting
      trigger: cluster created
      writes:
        - action: Register
          operation: projects/acme/locations/us-east1/operations/operation-1767603660000-7902699b-e42c-4a8e-86fb-bb4501726517
          resource: projects/acme/locations/us-east1/memberships/web
          summary: register as web in fleet acme, us-east1
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_web/history/20260105T090523Z-000003
    createTime: 2026-01-05T09:05:23.5Z
    updateTime: 2026-01-05T09:05:23.5Z
    fields:
      at: 2026-01-05T09:05:23.5Z
      clusterId: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
      creator: user@example.com
      expireAt: 2027-02-09T09:05:23.5Z
      message: Waiting for Google to apply configmanagement.
      reason: OperationPending
      revisions:
        prod: 1
      sequence: 3
      state: Waiting
      stateBefore: Waiting
      trigger: membership created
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
          feature: configmanagement
          operation: projects/acme/locations/us-east1/operations/operation-1767603900000-4fc82b26-aecb-47d2-868c-4efbe3581732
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
      liveDigest: 9fdaff71340a5ee27c5e
      liveRevision: 1
      matchedClusters: 1
      mode: enforce
      rollout:
        completed:
          at: 2026-01-05T09:00:00Z
          digest: 9fdaff71340a5ee27c5e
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
      digest: 9fdaff71340a5ee27c5e
      document: '{"features":{"configmanagement":{"configSync":{"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}}}},"match":{"all":true},"mode":"enforce","priority":0}'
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
  - writes:
      - PATCH https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/db/features/configmanagement?allowMissing=true&updateMask=spec {"spec":{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}}}}}
    specs:
      projects/100/locations/us-east1/memberships/db configmanagement: '{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}},"version":"1.22.2"}}'
      projects/100/locations/us-east1/memberships/web configmanagement: '{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}},"version":"1.22.2"}}'
    changed:
      clusters/acme_us-east1_db:
        - attempts
        - features/configmanagement/outcome
        - memory/attempts/Register/digest
        - memory/attempts/Register/operation/api
        - memory/attempts/Register/operation/name
        - memory/attempts/Register/requestId
        - memory/attempts/Register/startedAt
        - memory/attempts/Register/step/action
        - memory/attempts/Register/step/resource
        - memory/attempts/Register/step/summary
        - message
        - nextAttemptAt
        - reason
        - sequence
        - state
        - stateSince
        - updatedAt
      clusters/acme_us-east1_web:
        - attempts
        - features/configmanagement/message
        - features/configmanagement/outcome
        - features/configmanagement/reason
        - memory/attempts/Spec/configmanagement/digest
        - memory/attempts/Spec/configmanagement/operation/api
        - memory/attempts/Spec/configmanagement/operation/name
        - memory/attempts/Spec/configmanagement/requestId
        - memory/attempts/Spec/configmanagement/startedAt
        - memory/attempts/Spec/configmanagement/step/action
        - memory/attempts/Spec/configmanagement/step/feature
        - memory/attempts/Spec/configmanagement/step/resource
        - memory/attempts/Spec/configmanagement/step/summary
        - memory/joinedAt
        - message
        - nextAttemptAt
        - reason
        - sequence
        - state
        - stateSince
        - updatedAt
  - writes:
      - PATCH https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/web/features/configmanagement?allowMissing=true&updateMask=spec {"spec":{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v2","secretType":"none","syncRepo":"https://git.example/config"}},"version":"1.22.2"}}}
      - PATCH https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/db/features/configmanagement?allowMissing=true&updateMask=spec {"spec":{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v2","secretType":"none","syncRepo":"https://git.example/config"}},"version":"1.22.2"}}}
    specs:
      projects/100/locations/us-east1/memberships/db configmanagement: '{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v2","secretType":"none","syncRepo":"https://git.example/config"}},"version":"1.22.2"}}'
      projects/100/locations/us-east1/memberships/web configmanagement: '{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v2","secretType":"none","syncRepo":"https://git.example/config"}},"version":"1.22.2"}}'
    changed:
      clusters/acme_us-east1_db:
        - revisions/prod
      clusters/acme_us-east1_web:
        - revisions/prod
      policies/prod:
        - features/configmanagement/configSync/git/policyDir
      policyStatus/prod:
        - announced
        - editedAt
        - liveAt
        - liveDigest
        - liveRevision
        - matchedClusters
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
      tasks/sweep:
        - last/clusters
        - last/finishedAt
        - nextAttemptAt
