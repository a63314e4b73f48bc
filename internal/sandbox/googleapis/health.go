package googleapis

import (
	"cmp"
	"time"
)

const (
	stateLag     = 20 * time.Second // until a write shows in the member's state
	timeToSettle = 2 * time.Minute  // until the state is final
)

type phase int

const (
	pending phase = iota
	healthy
	failed
)

// stateOf returns a member's feature state, the same in v1 and v2, or nil. It
// is worked out from the time of the write, so it needs no timers.
func (s *Server) stateOf(feature string, spec *memberSpec) object {
	describe := featureKinds[feature].state
	if spec == nil || describe == nil {
		return nil
	}
	p, since := healthy, spec.written
	switch age := s.clock.Now().Sub(spec.written); {
	case spec.settled:
	case age < stateLag:
		return spec.stateBefore
	case age < timeToSettle:
		p, since = pending, since.Add(stateLag)
	default:
		since = since.Add(timeToSettle)
	}
	if p == healthy && spec.unhealthy {
		p = failed
	}
	details, description := describe(spec.body, p, timestamp(since))
	return object{
		feature: details,
		"state": sparse(object{"code": p.pick("", "OK", "ERROR"), "description": description, "updateTime": timestamp(since)}),
	}
}

func (p phase) pick(ifPending, ifHealthy, ifFailed string) string {
	return [...]string{ifPending, ifHealthy, ifFailed}[p]
}

func configSyncState(spec object, p phase, since string) (object, string) {
	source := objectAt(spec, "configSync.git")
	if source == nil {
		source = objectAt(spec, "configSync.oci")
	}
	problem := `KNV2004: error in the source: failed to read the sync directory "` + cmp.Or(textAt(source, "policyDir"), ".") + `": no such file or directory`
	sync := object{"code": p.pick("PENDING", "SYNCED", "ERROR")}
	install := p.pick("CONFIG_SYNC_PENDING", "CONFIG_SYNC_INSTALLED", "CONFIG_SYNC_INSTALLED")
	switch {
	case p == failed:
		sync["errors"] = []any{object{"code": "2004", "errorMessage": problem}}
	case p == healthy && source != nil:
		commit := digest(string(encode(source)))[:40]
		sync = overlay(sync, object{"sourceToken": commit, "syncToken": commit, "lastSyncTime": since})
	case p == healthy:
		sync["code"] = "NOT_CONFIGURED"
	}
	return object{
		"membershipSpec":  knownTo("v1.ConfigManagementMembershipSpec", spec),
		"configSyncState": object{"state": install, "syncState": sync},
	}, p.pick("Config Sync is being reconciled.", "", problem)
}

func meshState(spec object, p phase, _ string) (object, string) {
	const problem = "Workload Identity Federation is not enabled on all node pools, which managed Cloud Service Mesh requires."
	managed := textAt(spec, "management") == "MANAGEMENT_AUTOMATIC" || textAt(spec, "controlPlane") == "AUTOMATIC" || has(spec, "configApi")
	if p == healthy && !managed {
		return object{"controlPlaneManagement": object{"state": "DISABLED"}, "dataPlaneManagement": object{"state": "DISABLED"}}, ""
	}
	state := p.pick("PROVISIONING", "ACTIVE", "FAILED_PRECONDITION")
	details := object{
		"controlPlaneManagement": object{"state": state, "implementation": "TRAFFIC_DIRECTOR", "details": []any{object{
			"code":    p.pick("REVISION_PROVISIONING", "REVISION_READY", "REVISION_FAILED_PRECONDITION"),
			"details": p.pick("Provisioning: asm-managed", "Ready: asm-managed", problem),
		}}},
		"dataPlaneManagement": object{"state": state},
	}
	if p == failed {
		details["conditions"] = []any{object{"code": "NODEPOOL_WORKLOAD_IDENTITY_FEDERATION_REQUIRED", "severity": "ERROR", "details": problem}}
	}
	return details, p.pick("Revision(s) being provisioned: asm-managed.", "Revision(s) ready for use: asm-managed.", problem)
}

func policyControllerState(spec object, p phase, _ string) (object, string) {
	const problem = "Deployment gatekeeper-system/gatekeeper-controller-manager does not have minimum availability."
	settled := "ACTIVE"
	switch textAt(spec, "policyControllerHubConfig.installSpec") {
	case "INSTALL_SPEC_NOT_INSTALLED":
		settled = "NOT_INSTALLED"
	case "INSTALL_SPEC_SUSPENDED":
		settled = "SUSPENDED"
	case "INSTALL_SPEC_DETACHED":
		settled = "DETACHED"
	}
	state := p.pick("INSTALLING", settled, "CLUSTER_ERROR")
	component := sparse(object{"state": state, "details": p.pick("", textAt(spec, "version"), problem)})
	return object{"state": state, "componentStates": object{"admission": component, "audit": component}},
		p.pick("Policy Controller is being installed.", "", problem)
}

func identityServiceState(spec object, p phase, _ string) (object, string) {
	const problem = "Failed to apply the ClientConfig: the identity provider's configuration could not be fetched."
	return sparse(object{"state": p.pick("", "OK", "ERROR"), "failureReason": p.pick("", "", problem), "memberConfig": spec}),
		p.pick("The configuration is being applied.", "", problem)
}
