# Written by record.sh. Do not edit.
release: 78ad9d0
before:
  - startedAt: 2026-01-05T09:00:00Z
  - startedAt: 2026-01-05T09:00:00Z
  - startedAt: 2026-01-05T09:00:00Z
    requests:
      - at: 2026-01-05T09:06:00Z
        method: POST
        url: https://gkehub.googleapis.com/v1beta1/projects/acme/locations/us-east1/memberships?%24alt=json%3Benum-encoding%3Dint&membershipId=api&requestId=3c7518db-b499-4558-9451-71bb9af2b298
        body: '{"endpoint":{"gkeCluster":{"resourceLink":"//container.googleapis.com/projects/acme/locations/us-east1/clusters/api"}},"labels":{"fleet-enroller-cluster-id":"d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab3"}}'
        operation: projects/acme/locations/us-east1/operations/operation-1767603960000-e629fa65-98d7-4276-8f7c-726b4b621285
      - at: 2026-01-05T09:06:00Z
        method: POST
        url: https://gkehub.googleapis.com/v1beta1/projects/acme/locations/us-east1/memberships?%24alt=json%3Benum-encoding%3Dint&membershipId=web&requestId=e498a123-19cf-4ec1-8b15-52d077866cff
        body: '{"endpoint":{"gkeCluster":{"resourceLink":"//container.googleapis.com/projects/acme/locations/us-east1/clusters/web"}},"labels":{"fleet-enroller-cluster-id":"ef2d127de37b942baad06145e54b0c619a1f22327b2ebbcfbec78f5564afe39"}}'
        operation: projects/acme/locations/us-east1/operations/operation-1767603960000-4ec9599f-c203-4176-8301-536c2e091a19
      - at: 2026-01-05T09:06:00Z
        method: POST
        url: https://gkehub.googleapis.com/v1beta1/projects/acme/locations/us-east1/memberships?%24alt=json%3Benum-encoding%3Dint&membershipId=db&requestId=3763ddbb-c067-492e-b7d1-000930f8eecd
        body: '{"endpoint":{"gkeCluster":{"resourceLink":"//container.googleapis.com/projects/acme/locations/us-east1/clusters/db"}},"labels":{"fleet-enroller-cluster-id":"2c624232cdd221771294dfbb310aca000a0df6ac8b66b696d90ef06fdefb64a"}}'
        operation: projects/acme/locations/us-east1/operations/operation-1767603960000-6f4b6612-125f-43a0-8aec-d2799dfd6c9c
      - at: 2026-01-05T09:06:05.5Z
        method: PATCH
        url: https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/api/features/configmanagement?allowMissing=true&alt=json&fields=name%2Cdone%2Cerror&prettyPrint=false&requestId=d8fae3c8-3278-40b4-af9d-d60334dc47bc&updateMask=spec
        body: '{"spec":{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}}}}}'
        operation: projects/acme/locations/us-east1/operations/operation-1767603965500-670671cd-9740-4156-826e-507973f2ab83
      - at: 2026-01-05T09:06:05.5Z
        method: PATCH
        url: https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/web/features/configmanagement?allowMissing=true&alt=json&fields=name%2Cdone%2Cerror&prettyPrint=false&requestId=e640a1be-4658-4c73-8e7d-28a6c6fb35ca&updateMask=spec
        body: '{"spec":{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}}}}}'
        operation: projects/acme/locations/us-east1/operations/operation-1767603965500-35135aaa-6cc2-4891-840c-b3f378c53a17
      - at: 2026-01-05T09:06:05.5Z
        method: PATCH
        url: https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/db/features/configmanagement?allowMissing=true&alt=json&fields=name%2Cdone%2Cerror&prettyPrint=false&requestId=3f55024a-62f1-4d81-937d-e81348dd325d&updateMask=spec
        body: '{"spec":{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}}}}}'
        operation: projects/acme/locations/us-east1/operations/operation-1767603965500-eb1e33e8-a81b-497b-8585-5af6bfcdbcbf
  - startedAt: 2026-01-05T09:20:00Z
    requests:
      - at: 2026-01-05T09:22:00Z
        method: PATCH
        url: https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/api/features/configmanagement?allowMissing=true&alt=json&fields=name%2Cdone%2Cerror&prettyPrint=false&requestId=ffb9da32-cbf3-417b-996d-5088db91b4bd&updateMask=spec
        body: '{"spec":{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v2","secretType":"none","syncRepo":"https://git.example/config"}},"version":"1.22.2"}}}'
        operation: projects/acme/locations/us-east1/operations/operation-1767604920000-76a50887-d8f1-42e9-8017-55428990ad81
  - startedAt: 2026-01-05T09:26:00Z
upgradeAt: 2026-01-05T09:46:00Z
clusterIds:
  projects/acme/locations/us-east1/clusters/api: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
  projects/acme/locations/us-east1/clusters/db: 2c624232cdd221771294dfbb310aca000a0df6ac8b66b696d90ef06fdefb64a3
  projects/acme/locations/us-east1/clusters/web: ef2d127de37b942baad06145e54b0c619a1f22327b2ebbcfbec78f5564afe39d
membershipUniqueIds:
  projects/acme/locations/us-east1/memberships/api: 8527a891-e224-4369-80ff-32ca212b45bc
  projects/acme/locations/us-east1/memberships/db: f5ca38f7-48a1-46ea-8726-b8a42fb575c3
  projects/acme/locations/us-east1/memberships/web: 4523540f-1504-4d17-800c-4835e85b7eef
firestore:
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_api
    createTime: 2026-01-05T09:00:00.000003Z
    updateTime: 2026-01-05T09:25:00.000001Z
    fields:
      attempts: 0
      cluster: projects/acme/locations/us-east1/clusters/api
      clusterId: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
      creator: user@example.com
      features:
        configmanagement:
          health: Healthy
          outcome: Applied
      membership:
        name: projects/acme/locations/us-east1/memberships/api
        outcome: Created
      memory: '{"clusterId":"d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35","claim":"projects/acme/locations/us-east1/memberships/api","uniqueId":"8527a891-e224-4369-80ff-32ca212b45bc","features":{"configmanagement":{"writes":[{"want":{"configSync.git.policyDir":"\"v1\"","configSync.git.secretType":"\"none\"","configSync.git.syncRepo":"\"https://git.example/config\""},"implied":["configSync.enabled"],"spec":{"configSync.enabled":"true","configSync.git.policyDir":"\"v1\"","configSync.git.secretType":"\"none\"","configSync.git.syncRepo":"\"https://git.example/config\"","version":"\"1.22.2\""},"changed":["configSync.enabled","configSync.git.policyDir","configSync.git.secretType","configSync.git.syncRepo"],"confirmed":true},{"want":{"configSync.git.policyDir":"\"v2\"","configSync.git.secretType":"\"none\"","configSync.git.syncRepo":"\"https://git.example/config\""},"implied":["configSync.enabled"],"spec":{"configSync.enabled":"true","configSync.git.policyDir":"\"v2\"","configSync.git.secretType":"\"none\"","configSync.git.syncRepo":"\"https://git.example/config\"","version":"\"1.22.2\""},"changed":["configSync.git.policyDir"],"confirmed":true}],"writtenAt":"2026-01-05T09:22:02Z","outcome":"Applied","settled":"705a8fe9dd86efdcbafa"}}}'
      message: Enrolled as projects/acme/locations/us-east1/memberships/api.
      policies:
        - prod
      project: acme
      revisions:
        prod: 2
      rollouts:
        prod: 2
      schemaVersion: 1
      sequence: 7
      state: Enrolled
      stateSince: 2026-01-05T09:06:07.5Z
      updatedAt: 2026-01-05T09:25:00Z
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_api/history/20260105T090000Z-000001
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
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_api/history/20260105T090607Z-000002
    createTime: 2026-01-05T09:06:07.5Z
    updateTime: 2026-01-05T09:06:07.5Z
    fields:
      at: 2026-01-05T09:06:07.5Z
      clusterId: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
      creator: user@example.com
      expireAt: 2027-02-09T09:06:07.5Z
      health:
        configmanagement: Pending
      message: Enrolled as projects/acme/locations/us-east1/memberships/api.
      revisions:
        prod: 1
      sequence: 2
      state: Enrolled
      stateBefore: Waiting
      trigger: cluster created
      writes:
        - action: Register
          operation: projects/acme/locations/us-east1/operations/operation-1767603960000-e629fa65-98d7-4276-8f7c-726b4b621285
          resource: projects/acme/locations/us-east1/memberships/api
          summary: register as api in fleet acme, us-east1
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
          operation: projects/acme/locations/us-east1/operations/operation-1767603965500-670671cd-9740-4156-826e-507973f2ab83
          resource: projects/acme/locations/us-east1/memberships/api/features/configmanagement
          summary: 'apply configmanagement: the cluster has no settings yet'
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_api/history/20260105T090700Z-000003
    createTime: 2026-01-05T09:07:00.000001Z
    updateTime: 2026-01-05T09:07:00.000001Z
    fields:
      at: 2026-01-05T09:07:00Z
      clusterId: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
      creator: user@example.com
      expireAt: 2027-02-09T09:07:00Z
      health:
        configmanagement: Pending
      message: Enrolled as projects/acme/locations/us-east1/memberships/api.
      revisions:
        prod: 1
      sequence: 3
      state: Enrolled
      stateBefore: Enrolled
      trigger: tick
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_api/history/20260105T090900Z-000004
    createTime: 2026-01-05T09:09:00.000001Z
    updateTime: 2026-01-05T09:09:00.000001Z
    fields:
      at: 2026-01-05T09:09:00Z
      clusterId: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
      creator: user@example.com
      expireAt: 2027-02-09T09:09:00Z
      health:
        configmanagement: Healthy
      message: Enrolled as projects/acme/locations/us-east1/memberships/api.
      revisions:
        prod: 1
      sequence: 4
      state: Enrolled
      stateBefore: Enrolled
      trigger: tick
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_api/history/20260105T092202Z-000005
    createTime: 2026-01-05T09:22:02Z
    updateTime: 2026-01-05T09:22:02Z
    fields:
      at: 2026-01-05T09:22:02Z
      clusterId: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
      creator: user@example.com
      expireAt: 2027-02-09T09:22:02Z
      health:
        configmanagement: Pending
      message: Enrolled as projects/acme/locations/us-east1/memberships/api.
      revisions:
        prod: 2
      sequence: 5
      state: Enrolled
      stateBefore: Enrolled
      trigger: policy prod, wave 1
      writes:
        - action: ApplySpec
          changes:
            - after: v2
              before: v1
              field: configSync.git.policyDir
          feature: configmanagement
          operation: projects/acme/locations/us-east1/operations/operation-1767604920000-76a50887-d8f1-42e9-8017-55428990ad81
          resource: projects/acme/locations/us-east1/memberships/api/features/configmanagement
          summary: 'apply configmanagement: the policies changed'
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_api/history/20260105T092300Z-000006
    createTime: 2026-01-05T09:23:00.000001Z
    updateTime: 2026-01-05T09:23:00.000001Z
    fields:
      at: 2026-01-05T09:23:00Z
      clusterId: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
      creator: user@example.com
      expireAt: 2027-02-09T09:23:00Z
      health:
        configmanagement: Pending
      message: Enrolled as projects/acme/locations/us-east1/memberships/api.
      revisions:
        prod: 2
      sequence: 6
      state: Enrolled
      stateBefore: Enrolled
      trigger: tick
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_api/history/20260105T092500Z-000007
    createTime: 2026-01-05T09:25:00.000001Z
    updateTime: 2026-01-05T09:25:00.000001Z
    fields:
      at: 2026-01-05T09:25:00Z
      clusterId: d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35
      creator: user@example.com
      expireAt: 2027-02-09T09:25:00Z
      health:
        configmanagement: Healthy
      message: Enrolled as projects/acme/locations/us-east1/memberships/api.
      revisions:
        prod: 2
      sequence: 7
      state: Enrolled
      stateBefore: Enrolled
      trigger: tick
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_db
    createTime: 2026-01-05T09:00:00.000005Z
    updateTime: 2026-01-05T09:17:00.000002Z
    fields:
      attempts: 0
      cluster: projects/acme/locations/us-east1/clusters/db
      clusterId: 2c624232cdd221771294dfbb310aca000a0df6ac8b66b696d90ef06fdefb64a3
      creator: user@example.com
      features:
        configmanagement:
          health: Healthy
          outcome: Applied
      membership:
        name: projects/acme/locations/us-east1/memberships/db
        outcome: Created
      memory: '{"clusterId":"2c624232cdd221771294dfbb310aca000a0df6ac8b66b696d90ef06fdefb64a3","claim":"projects/acme/locations/us-east1/memberships/db","uniqueId":"f5ca38f7-48a1-46ea-8726-b8a42fb575c3","features":{"configmanagement":{"writes":[{"want":{"configSync.git.policyDir":"\"v1\"","configSync.git.secretType":"\"none\"","configSync.git.syncRepo":"\"https://git.example/config\""},"implied":["configSync.enabled"],"spec":{"configSync.enabled":"true","configSync.git.policyDir":"\"v1\"","configSync.git.secretType":"\"none\"","configSync.git.syncRepo":"\"https://git.example/config\"","version":"\"1.22.2\""},"changed":["configSync.enabled","configSync.git.policyDir","configSync.git.secretType","configSync.git.syncRepo"],"confirmed":true}],"writtenAt":"2026-01-05T09:06:07.5Z","outcome":"Applied","settled":"88a0569eade14ca082bc"}}}'
      message: Enrolled as projects/acme/locations/us-east1/memberships/db.
      policies:
        - prod
      project: acme
      revisions:
        prod: 1
      schemaVersion: 1
      sequence: 4
      state: Enrolled
      stateSince: 2026-01-05T09:06:07.5Z
      updatedAt: 2026-01-05T09:17:00Z
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_db/history/20260105T090000Z-000001
    createTime: 2026-01-05T09:00:00.000005Z
    updateTime: 2026-01-05T09:00:00.000005Z
    fields:
      at: 2026-01-05T09:00:00Z
      clusterId: 2c624232cdd221771294dfbb310aca000a0df6ac8b66b696d90ef06fdefb64a3
      creator: user@example.com
      expireAt: 2027-02-09T09:00:00Z
      message: The cluster is PROVISIONING.
      reason: ClusterNotReady
      revisions:
        prod: 1
      sequence: 1
      state: Waiting
      trigger: cluster created
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_db/history/20260105T090607Z-000002
    createTime: 2026-01-05T09:06:07.500002Z
    updateTime: 2026-01-05T09:06:07.500002Z
    fields:
      at: 2026-01-05T09:06:07.5Z
      clusterId: 2c624232cdd221771294dfbb310aca000a0df6ac8b66b696d90ef06fdefb64a3
      creator: user@example.com
      expireAt: 2027-02-09T09:06:07.5Z
      health:
        configmanagement: Pending
      message: Enrolled as projects/acme/locations/us-east1/memberships/db.
      revisions:
        prod: 1
      sequence: 2
      state: Enrolled
      stateBefore: Waiting
      trigger: cluster created
      writes:
        - action: Register
          operation: projects/acme/locations/us-east1/operations/operation-1767603960000-6f4b6612-125f-43a0-8aec-d2799dfd6c9c
          resource: projects/acme/locations/us-east1/memberships/db
          summary: register as db in fleet acme, us-east1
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
          operation: projects/acme/locations/us-east1/operations/operation-1767603965500-eb1e33e8-a81b-497b-8585-5af6bfcdbcbf
          resource: projects/acme/locations/us-east1/memberships/db/features/configmanagement
          summary: 'apply configmanagement: the cluster has no settings yet'
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_db/history/20260105T090700Z-000003
    createTime: 2026-01-05T09:07:00.000002Z
    updateTime: 2026-01-05T09:07:00.000002Z
    fields:
      at: 2026-01-05T09:07:00Z
      clusterId: 2c624232cdd221771294dfbb310aca000a0df6ac8b66b696d90ef06fdefb64a3
      creator: user@example.com
      expireAt: 2027-02-09T09:07:00Z
      health:
        configmanagement: Pending
      message: Enrolled as projects/acme/locations/us-east1/memberships/db.
      revisions:
        prod: 1
      sequence: 3
      state: Enrolled
      stateBefore: Enrolled
      trigger: tick
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_db/history/20260105T090900Z-000004
    createTime: 2026-01-05T09:09:00.000002Z
    updateTime: 2026-01-05T09:09:00.000002Z
    fields:
      at: 2026-01-05T09:09:00Z
      clusterId: 2c624232cdd221771294dfbb310aca000a0df6ac8b66b696d90ef06fdefb64a3
      creator: user@example.com
      expireAt: 2027-02-09T09:09:00Z
      health:
        configmanagement: Healthy
      message: Enrolled as projects/acme/locations/us-east1/memberships/db.
      revisions:
        prod: 1
      sequence: 4
      state: Enrolled
      stateBefore: Enrolled
      trigger: tick
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_web
    createTime: 2026-01-05T09:00:00.000004Z
    updateTime: 2026-01-05T09:17:00.000003Z
    fields:
      attempts: 0
      cluster: projects/acme/locations/us-east1/clusters/web
      clusterId: ef2d127de37b942baad06145e54b0c619a1f22327b2ebbcfbec78f5564afe39d
      creator: user@example.com
      features:
        configmanagement:
          health: Healthy
          outcome: Applied
      membership:
        name: projects/acme/locations/us-east1/memberships/web
        outcome: Created
      memory: '{"clusterId":"ef2d127de37b942baad06145e54b0c619a1f22327b2ebbcfbec78f5564afe39d","claim":"projects/acme/locations/us-east1/memberships/web","uniqueId":"4523540f-1504-4d17-800c-4835e85b7eef","features":{"configmanagement":{"writes":[{"want":{"configSync.git.policyDir":"\"v1\"","configSync.git.secretType":"\"none\"","configSync.git.syncRepo":"\"https://git.example/config\""},"implied":["configSync.enabled"],"spec":{"configSync.enabled":"true","configSync.git.policyDir":"\"v1\"","configSync.git.secretType":"\"none\"","configSync.git.syncRepo":"\"https://git.example/config\"","version":"\"1.22.2\""},"changed":["configSync.enabled","configSync.git.policyDir","configSync.git.secretType","configSync.git.syncRepo"],"confirmed":true}],"writtenAt":"2026-01-05T09:06:07.5Z","outcome":"Applied","settled":"88a0569eade14ca082bc"}}}'
      message: Enrolled as projects/acme/locations/us-east1/memberships/web.
      policies:
        - prod
      project: acme
      revisions:
        prod: 1
      schemaVersion: 1
      sequence: 4
      state: Enrolled
      stateSince: 2026-01-05T09:06:07.5Z
      updatedAt: 2026-01-05T09:17:00Z
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_web/history/20260105T090000Z-000001
    createTime: 2026-01-05T09:00:00.000004Z
    updateTime: 2026-01-05T09:00:00.000004Z
    fields:
      at: 2026-01-05T09:00:00Z
      clusterId: ef2d127de37b942baad06145e54b0c619a1f22327b2ebbcfbec78f5564afe39d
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
    createTime: 2026-01-05T09:06:07.500001Z
    updateTime: 2026-01-05T09:06:07.500001Z
    fields:
      at: 2026-01-05T09:06:07.5Z
      clusterId: ef2d127de37b942baad06145e54b0c619a1f22327b2ebbcfbec78f5564afe39d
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
          operation: projects/acme/locations/us-east1/operations/operation-1767603960000-4ec9599f-c203-4176-8301-536c2e091a19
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
          operation: projects/acme/locations/us-east1/operations/operation-1767603965500-35135aaa-6cc2-4891-840c-b3f378c53a17
          resource: projects/acme/locations/us-east1/memberships/web/features/configmanagement
          summary: 'apply configmanagement: the cluster has no settings yet'
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_web/history/20260105T090700Z-000003
    createTime: 2026-01-05T09:07:00.000003Z
    updateTime: 2026-01-05T09:07:00.000003Z
    fields:
      at: 2026-01-05T09:07:00Z
      clusterId: ef2d127de37b942baad06145e54b0c619a1f22327b2ebbcfbec78f5564afe39d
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
    createTime: 2026-01-05T09:09:00.000003Z
    updateTime: 2026-01-05T09:09:00.000003Z
    fields:
      at: 2026-01-05T09:09:00Z
      clusterId: ef2d127de37b942baad06145e54b0c619a1f22327b2ebbcfbec78f5564afe39d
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
  - name: projects/enroller-ops/databases/(default)/documents/policies/prod
    createTime: 2026-01-05T09:00:00Z
    updateTime: 2026-01-05T09:26:00.000001Z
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
      rollout:
        paused: true
  - name: projects/enroller-ops/databases/(default)/documents/policyStatus/prod
    createTime: 2026-01-05T09:00:00.000001Z
    updateTime: 2026-01-05T09:46:00.000001Z
    fields:
      announced: 18206efbdfce28cac06c
      checkedWith: 055539df4a0b804c58ca
      editedAt: 2026-01-05T09:26:00.000001Z
      errors: []
      liveAt: 2026-01-05T09:22:00Z
      liveDigest: a93fc4a7bfdfc66b0969
      liveRevision: 2
      matchedClusters: 3
      mode: enforce
      nextAttemptAt: 2026-01-05T09:51:00Z
      rollout:
        admitted: 5a64a6698e45
        completed:
          at: 2026-01-05T09:00:00Z
          digest: 9fdaff71340a5ee27c5e
          enforced: true
          revision: 1
        message: 'Wave 1, 1 of 3 clusters: paused.'
        nextAttemptAt: 2026-01-05T09:51:00Z
        reached: 1
        sequence: 2
        settings: '{"Waves":[{"Count":1,"Percent":0},{"Count":0,"Percent":10},{"Count":0,"Percent":100}],"Soak":600000000000,"MaxFailures":0,"Paused":true,"Canaries":null}'
        since: 2
        soakingSince: 2026-01-05T09:25:00Z
        startedAt: 2026-01-05T09:22:00Z
        state: Paused
        surveyed: true
        total: 3
        wave: 1
        waveOpenedAt: 2026-01-05T09:46:00Z
      updatedAt: 2026-01-05T09:46:00Z
      valid: true
      warnings: []
      wouldBlock: 0
      wouldChange: 3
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
      queue: H4sIAAAAAAAA/5zMQQrCQAwF0L3H+OtKaKZa6FXERcxEGKlOaVJcyNzdjR5AL/BOLygmLGu9mYaT6N1oripR6sNp872JR086bx62OslS0KFgQh7GdLAkaN2vyNMuH8SunHse8x9I/hqsRx44Mdp59w4AAP//xnirz9AAAAA=
  - name: projects/enroller-ops/databases/(default)/documents/system/catalog
    createTime: 2026-01-05T09:00:00.000001Z
    updateTime: 2026-01-05T09:26:00.000002Z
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
    updateTime: 2026-01-05T09:22:00.000007Z
    fields:
      expireAt: 2026-01-12T09:22:00Z
      kind: policy
      last:
        clusters: 3
        finishedAt: 2026-01-05T09:22:00Z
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
    updateTime: 2026-01-05T09:01:00.000007Z
    fields:
      kind: sweep
      last:
        clusters: 3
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
      - PATCH https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/api/features/configmanagement?allowMissing=true&updateMask=spec {"spec":{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}},"version":"1.22.2"}}}
    specs:
      projects/100/locations/us-east1/memberships/api configmanagement: '{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}},"version":"1.22.2"},"origin":{"type":"USER"}}'
      projects/100/locations/us-east1/memberships/db configmanagement: '{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}},"version":"1.22.2"},"origin":{"type":"USER"}}'
      projects/100/locations/us-east1/memberships/web configmanagement: '{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}},"version":"1.22.2"},"origin":{"type":"USER"}}'
    changed:
      clusters/acme_us-east1_api:
        - memory/features/configmanagement/settled
        - memory/features/configmanagement/writtenAt
        - revisions/prod
        - rollouts/prod
        - sequence
        - updatedAt
      policies/prod:
        - features/configmanagement/configSync/git/policyDir
      policyStatus/prod:
        - announced
        - editedAt
        - liveAt
        - liveDigest
        - liveRevision
        - nextAttemptAt
        - rollout/message
        - rollout/nextAttemptAt
        - rollout/sequence
        - rollout/soakingSince
        - rollout/startedAt
        - rollout/total
        - rollout/waveOpenedAt
        - updatedAt
        - wouldChange
      policyStatus/prod/rollouts/queue:
        - queue
      system/catalog:
        - generation
      tasks/policy-3a311c7360f57ecf489e:
        - expireAt
        - last/finishedAt
      tasks/sweep:
        - last/finishedAt
        - nextAttemptAt
