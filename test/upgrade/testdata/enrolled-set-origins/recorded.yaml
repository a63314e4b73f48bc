# Written by record.sh. Do not edit.
release: 78ad9d0
before:
  - startedAt: 2026-01-05T09:00:00Z
    requests:
      - at: 2026-01-05T09:06:00Z
        method: POST
        url: https://gkehub.googleapis.com/v1beta1/projects/acme/locations/us-east1/memberships?%24alt=json%3Benum-encoding%3Dint&membershipId=web&requestId=fef55fe0-e125-450a-a608-d5e20ffc2d12
        body: '{"authority":{"issuer":"https://container.googleapis.com/v1/projects/acme/locations/us-east1/clusters/web"},"endpoint":{"gkeCluster":{"resourceLink":"//container.googleapis.com/projects/acme/locations/us-east1/clusters/web"}},"labels":{"fleet-enroller-cluster-id":"e7f6c011776e8db7cd330b54174fd76f7d0216b612387a5ffcfb81e6f091968"}}'
        operation: projects/acme/locations/us-east1/operations/operation-1767603960000-4fc82b26-aecb-47d2-868c-4efbe3581732
      - at: 2026-01-05T09:06:05.5Z
        method: PATCH
        url: https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/web/features/configmanagement?allowMissing=true&alt=json&fields=name%2Cdone%2Cerror&prettyPrint=false&requestId=ee635acc-a8a1-42d7-a766-63f3d4157247&updateMask=spec
        body: '{"spec":{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}}}}}'
        operation: projects/acme/locations/us-east1/operations/operation-1767603965500-e629fa65-98d7-4276-8f7c-726b4b621285
      - at: 2026-01-05T09:06:05.5Z
        method: PATCH
        url: https://gkehub.googleapis.com/v1/projects/acme/locations/global/features/policycontroller?alt=json&fields=name%2Cdone%2Cerror&prettyPrint=false&requestId=3a311de8-5bcd-4320-bb7c-831d1c902015&updateMask=membershipSpecs
        body: '{"membershipSpecs":{"projects/acme/locations/us-east1/memberships/web":{"origin":{"type":"FLEET"}}}}'
        operation: projects/acme/locations/global/operations/operation-1767603965500-4523540f-1504-4d17-800c-4835e85b7eef
      - at: 2026-01-05T09:06:05.5Z
        method: PATCH
        url: https://gkehub.googleapis.com/v1/projects/acme/locations/global/features/servicemesh?alt=json&fields=name%2Cdone%2Cerror&prettyPrint=false&requestId=740489ea-1554-4638-9fb6-78d710f367fb&updateMask=membershipSpecs
        body: '{"membershipSpecs":{"projects/acme/locations/us-east1/memberships/web":{"origin":{"type":"FLEET"}}}}'
        operation: projects/acme/locations/global/operations/operation-1767603965500-9400f1b2-1cb5-47d7-8a3d-3eabba93557a
      - at: 2026-01-05T09:06:05.5Z
        method: POST
        url: https://gkehub.googleapis.com/v1/projects/acme/locations/us-east1/memberships/web/bindings?alt=json&membershipBindingId=enroller-shop&prettyPrint=false
        body: '{"labels":{"fleet-enroller-cluster-id":"e7f6c011776e8db7cd330b54174fd76f7d0216b612387a5ffcfb81e6f091968"},"scope":"projects/acme/locations/global/scopes/shop"}'
        operation: projects/acme/locations/us-east1/operations/operation-1767603965500-785f3ec7-eb32-430b-80cd-0fcf3657d388
upgradeAt: 2026-01-05T09:30:00Z
clusterIds:
  projects/acme/locations/us-east1/clusters/web: e7f6c011776e8db7cd330b54174fd76f7d0216b612387a5ffcfb81e6f0919683
membershipUniqueIds:
  projects/acme/locations/us-east1/memberships/web: 4a44dc15-3642-44a8-8fe8-0e9039455cc1
firestore:
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_web
    createTime: 2026-01-05T09:00:00.000003Z
    updateTime: 2026-01-05T09:17:00.000001Z
    fields:
      attempts: 0
      cluster: projects/acme/locations/us-east1/clusters/web
      clusterId: e7f6c011776e8db7cd330b54174fd76f7d0216b612387a5ffcfb81e6f0919683
      creator: user@example.com
      features:
        configmanagement:
          health: Healthy
          outcome: Applied
        policycontroller:
          health: Healthy
          outcome: SyncedToDefault
        servicemesh:
          health: Healthy
          outcome: SyncedToDefault
      membership:
        name: projects/acme/locations/us-east1/memberships/web
        outcome: Created
      memory: '{"clusterId":"e7f6c011776e8db7cd330b54174fd76f7d0216b612387a5ffcfb81e6f0919683","claim":"projects/acme/locations/us-east1/memberships/web","uniqueId":"4a44dc15-3642-44a8-8fe8-0e9039455cc1","features":{"configmanagement":{"writes":[{"want":{"configSync.git.policyDir":"\"v1\"","configSync.git.secretType":"\"none\"","configSync.git.syncRepo":"\"https://git.example/config\""},"implied":["configSync.enabled"],"spec":{"configSync.enabled":"true","configSync.git.policyDir":"\"v1\"","configSync.git.secretType":"\"none\"","configSync.git.syncRepo":"\"https://git.example/config\"","version":"\"1.22.2\""},"changed":["configSync.enabled","configSync.git.policyDir","configSync.git.secretType","configSync.git.syncRepo"],"confirmed":true}],"writtenAt":"2026-01-05T09:06:07.5Z","outcome":"Applied","settled":"88a0569eade14ca082bc"},"policycontroller":{"inherited":{"policyControllerHubConfig.auditIntervalSeconds":"\"90\"","policyControllerHubConfig.deploymentConfigs.admission.podAffinity":"\"ANTI_AFFINITY\"","policyControllerHubConfig.installSpec":"\"INSTALL_SPEC_ENABLED\"","policyControllerHubConfig.monitoring":"{}","policyControllerHubConfig.monitoring.backends":"[\"CLOUD_MONITORING\",\"PROMETHEUS\"]","policyControllerHubConfig.policyContent.templateLibrary.installation":"\"ALL\"","version":"\"1.21.1\""},"base":{"policyControllerHubConfig.auditIntervalSeconds":"\"90\"","policyControllerHubConfig.installSpec":"\"INSTALL_SPEC_ENABLED\""},"writes":[{"sync":true,"want":{"policyControllerHubConfig.auditIntervalSeconds":"\"90\""},"spec":{"policyControllerHubConfig.auditIntervalSeconds":"\"90\"","policyControllerHubConfig.deploymentConfigs.admission.podAffinity":"\"ANTI_AFFINITY\"","policyControllerHubConfig.installSpec":"\"INSTALL_SPEC_ENABLED\"","policyControllerHubConfig.monitoring":"{}","policyControllerHubConfig.monitoring.backends":"[\"CLOUD_MONITORING\",\"PROMETHEUS\"]","policyControllerHubConfig.policyContent.templateLibrary.installation":"\"ALL\"","version":"\"1.21.1\""},"base":{"policyControllerHubConfig.auditIntervalSeconds":"\"90\"","policyControllerHubConfig.installSpec":"\"INSTALL_SPEC_ENABLED\""},"confirmed":true}],"writtenAt":"2026-01-05T09:06:07.5Z","outcome":"SyncedToDefault","settled":"ac83e56ed7f770c685d7"},"servicemesh":{"inherited":{"management":"\"MANAGEMENT_AUTOMATIC\""},"base":{"management":"\"MANAGEMENT_AUTOMATIC\""},"writes":[{"sync":true,"want":{"management":"\"MANAGEMENT_AUTOMATIC\""},"spec":{"management":"\"MANAGEMENT_AUTOMATIC\""},"base":{"management":"\"MANAGEMENT_AUTOMATIC\""},"confirmed":true}],"writtenAt":"2026-01-05T09:06:07.5Z","outcome":"SyncedToDefault","settled":"f6ce2a6908a24d769d68"}},"scopes":{"shop":"prod"}}'
      message: Enrolled as projects/acme/locations/us-east1/memberships/web.
      policies:
        - prod
      project: acme
      revisions:
        prod: 1
      schemaVersion: 1
      scopes:
        shop: Created
      sequence: 4
      state: Enrolled
      stateSince: 2026-01-05T09:06:07.5Z
      updatedAt: 2026-01-05T09:17:00Z
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_web/history/20260105T090000Z-000001
    createTime: 2026-01-05T09:00:00.000003Z
    updateTime: 2026-01-05T09:00:00.000003Z
    fields:
      at: 2026-01-05T09:00:00Z
      clusterId: e7f6c011776e8db7cd330b54174fd76f7d0216b612387a5ffcfb81e6f0919683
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
      clusterId: e7f6c011776e8db7cd330b54174fd76f7d0216b612387a5ffcfb81e6f0919683
      creator: user@example.com
      expireAt: 2027-02-09T09:06:07.5Z
      health:
        configmanagement: Pending
        policycontroller: Pending
        servicemesh: Pending
      message: Enrolled as projects/acme/locations/us-east1/memberships/web.
      revisions:
        prod: 1
      sequence: 2
      state: Enrolled
      stateBefore: Waiting
      trigger: cluster created
      writes:
        - action: Register
          changes:
            - after: https://container.googleapis.com/v1/projects/acme/locations/us-east1/clusters/web
              field: authority.issuer
          operation: projects/acme/locations/us-east1/operations/operation-1767603960000-4fc82b26-aecb-47d2-868c-4efbe3581732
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
          operation: projects/acme/locations/us-east1/operations/operation-1767603965500-e629fa65-98d7-4276-8f7c-726b4b621285
          resource: projects/acme/locations/us-east1/memberships/web/features/configmanagement
          summary: 'apply configmanagement: the cluster has no settings yet'
        - action: SyncToDefault
          changes:
            - after: "90"
              field: policyControllerHubConfig.auditIntervalSeconds
            - after: INSTALL_SPEC_ENABLED
              field: policyControllerHubConfig.installSpec
          feature: policycontroller
          operation: projects/acme/locations/global/operations/operation-1767603965500-4523540f-1504-4d17-800c-4835e85b7eef
          resource: projects/acme/locations/us-east1/memberships/web/features/policycontroller
          summary: 'sync policycontroller to the fleet default: it has not reached this cluster'
        - action: SyncToDefault
          changes:
            - after: MANAGEMENT_AUTOMATIC
              field: management
          feature: servicemesh
          operation: projects/acme/locations/global/operations/operation-1767603965500-9400f1b2-1cb5-47d7-8a3d-3eabba93557a
          resource: projects/acme/locations/us-east1/memberships/web/features/servicemesh
          summary: 'sync servicemesh to the fleet default: it has not reached this cluster'
        - action: Bind
          operation: projects/acme/locations/us-east1/operations/operation-1767603965500-785f3ec7-eb32-430b-80cd-0fcf3657d388
          resource: projects/acme/locations/us-east1/memberships/web/bindings/enroller-shop
          summary: bind to scope shop
  - name: projects/enroller-ops/databases/(default)/documents/clusters/acme_us-east1_web/history/20260105T090700Z-000003
    createTime: 2026-01-05T09:07:00.000001Z
    updateTime: 2026-01-05T09:07:00.000001Z
    fields:
      at: 2026-01-05T09:07:00Z
      clusterId: e7f6c011776e8db7cd330b54174fd76f7d0216b612387a5ffcfb81e6f0919683
      creator: user@example.com
      expireAt: 2027-02-09T09:07:00Z
      health:
        configmanagement: Pending
        policycontroller: Pending
        servicemesh: Pending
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
      clusterId: e7f6c011776e8db7cd330b54174fd76f7d0216b612387a5ffcfb81e6f0919683
      creator: user@example.com
      expireAt: 2027-02-09T09:09:00Z
      health:
        configmanagement: Healthy
        policycontroller: Healthy
        servicemesh: Healthy
      message: Enrolled as projects/acme/locations/us-east1/memberships/web.
      revisions:
        prod: 1
      sequence: 4
      state: Enrolled
      stateBefore: Enrolled
      trigger: tick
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
        policycontroller:
          policyControllerHubConfig:
            auditIntervalSeconds: "90"
        servicemesh:
          management: MANAGEMENT_AUTOMATIC
      fleet:
        scopes:
          - shop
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
      liveDigest: bc8b114efd0a9632d512
      liveRevision: 1
      matchedClusters: 1
      mode: enforce
      rollout:
        completed:
          at: 2026-01-05T09:00:00Z
          digest: bc8b114efd0a9632d512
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
      digest: bc8b114efd0a9632d512
      document: '{"features":{"configmanagement":{"configSync":{"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}}},"policycontroller":{"policyControllerHubConfig":{"auditIntervalSeconds":"90"}},"servicemesh":{"management":"MANAGEMENT_AUTOMATIC"}},"fleet":{"scopes":["shop"]},"match":{"all":true},"mode":"enforce","priority":0}'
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
  - name: projects/enroller-ops/databases/(default)/documents/tasks/fleet-acme
    createTime: 2026-01-05T09:06:07.500001Z
    updateTime: 2026-01-05T09:07:00.000003Z
    fields:
      defaults: 46177aa4888d4b31b38a
      defaultsAt: 2026-01-05T09:07:00Z
      expireAt: 2026-01-12T09:07:00Z
      kind: fleet
      last:
        clusters: 1
        finishedAt: 2026-01-05T09:07:00Z
        messages: 0
        projects: 1
        unreadableCount: 0
      project: acme
      tally:
        clusters: 0
        messages: 0
        projects: 0
        unreadableCount: 0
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
      projects/100/locations/us-east1/memberships/web configmanagement: '{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}},"version":"1.22.2"},"origin":{"type":"USER"}}'
      projects/100/locations/us-east1/memberships/web policycontroller: '{"origin":{"type":"FLEET"},"policycontroller":{"policyControllerHubConfig":{"auditIntervalSeconds":"90","deploymentConfigs":{"admission":{"podAffinity":"ANTI_AFFINITY"}},"installSpec":"INSTALL_SPEC_ENABLED","monitoring":{"backends":["PROMETHEUS","CLOUD_MONITORING"]},"policyContent":{"templateLibrary":{"installation":"ALL"}}},"version":"1.21.1"}}'
      projects/100/locations/us-east1/memberships/web servicemesh: '{"mesh":{"management":"MANAGEMENT_AUTOMATIC"},"origin":{"type":"FLEET"}}'
    changed:
      tasks/sweep:
        - last/finishedAt
        - nextAttemptAt
  - specs:
      projects/100/locations/us-east1/memberships/web configmanagement: '{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v1","secretType":"none","syncRepo":"https://git.example/config"}},"version":"1.22.2"},"origin":{"type":"USER"}}'
      projects/100/locations/us-east1/memberships/web policycontroller: '{"origin":{"type":"FLEET"},"policycontroller":{"policyControllerHubConfig":{"auditIntervalSeconds":"90","deploymentConfigs":{"admission":{"podAffinity":"ANTI_AFFINITY"}},"installSpec":"INSTALL_SPEC_ENABLED","monitoring":{"backends":["PROMETHEUS","CLOUD_MONITORING"]},"policyContent":{"templateLibrary":{"installation":"ALL"}}},"version":"1.21.1"}}'
      projects/100/locations/us-east1/memberships/web servicemesh: '{"mesh":{"management":"MANAGEMENT_AUTOMATIC"},"origin":{"type":"FLEET"}}'
  - writes:
      - PATCH https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/web/features/configmanagement?allowMissing=true&updateMask=spec {"spec":{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v2","secretType":"none","syncRepo":"https://git.example/config"}},"version":"1.22.2"}}}
      - PATCH https://gkehub.googleapis.com/v2/projects/acme/locations/us-east1/memberships/web/features/policycontroller?allowMissing=true&updateMask=spec {"spec":{"policycontroller":{"policyControllerHubConfig":{"auditIntervalSeconds":"120","deploymentConfigs":{"admission":{"podAffinity":"ANTI_AFFINITY"}},"installSpec":"INSTALL_SPEC_ENABLED","monitoring":{"backends":["PROMETHEUS","CLOUD_MONITORING"]},"policyContent":{"templateLibrary":{"installation":"ALL"}}},"version":"1.21.1"}}}
      - DELETE https://gkehub.googleapis.com/v1/projects/acme/locations/us-east1/memberships/web/bindings/enroller-shop
    specs:
      projects/100/locations/us-east1/memberships/web configmanagement: '{"configmanagement":{"configSync":{"enabled":true,"git":{"policyDir":"v2","secretType":"none","syncRepo":"https://git.example/config"}},"version":"1.22.2"},"origin":{"type":"USER"}}'
      projects/100/locations/us-east1/memberships/web policycontroller: '{"origin":{"type":"USER"},"policycontroller":{"policyControllerHubConfig":{"auditIntervalSeconds":"120","deploymentConfigs":{"admission":{"podAffinity":"ANTI_AFFINITY"}},"installSpec":"INSTALL_SPEC_ENABLED","monitoring":{"backends":["PROMETHEUS","CLOUD_MONITORING"]},"policyContent":{"templateLibrary":{"installation":"ALL"}}},"version":"1.21.1"}}'
      projects/100/locations/us-east1/memberships/web servicemesh: '{"mesh":{"management":"MANAGEMENT_AUTOMATIC"},"origin":{"type":"FLEET"}}'
    changed:
      clusters/acme_us-east1_web:
        - features/policycontroller/outcome
        - memory/features/configmanagement/settled
        - memory/features/configmanagement/writtenAt
        - memory/features/policycontroller/outcome
        - memory/features/policycontroller/settled
        - memory/features/policycontroller/writtenAt
        - memory/scopes/shop
        - revisions/prod
        - scopes/shop
        - sequence
        - updatedAt
      policies/prod:
        - features/configmanagement/configSync/git/policyDir
        - features/policycontroller/policyControllerHubConfig/auditIntervalSeconds
        - fleet/scopes/0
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
  - writes:
      - DELETE https://gkehub.googleapis.com/v1beta1/projects/acme/locations/us-east1/memberships/web?force=true
    changed:
      clusters/acme_us-east1_web:
        - message
        - state
        - stateSince
