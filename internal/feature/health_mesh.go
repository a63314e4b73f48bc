package feature

import (
	"slices"
	"strings"
)

// IstiodNotice is for a member whose managed control plane is the one that Google is retiring.
const IstiodNotice = "The mesh's control plane is ISTIOD, which Google ends on 2028-03-01. Move the cluster to TRAFFIC_DIRECTOR before then."

var (
	meshSeverities = map[string]Health{"ERROR": Error, "WARNING": Warning}
	meshPlaneCodes = map[string]Health{
		"ACTIVE": Healthy, "DISABLED": Healthy,
		"NEEDS_ATTENTION": Warning, "DEGRADED": Warning,
		"PROVISIONING": Pending, "DEPROVISIONING": Pending,
		"FAILED_PRECONDITION": Error, "STALLED": Error,
	}
	installedByControlPlaneCode = map[string]bool{
		"ACTIVE": true, "NEEDS_ATTENTION": true, "DEGRADED": true, "DEPROVISIONING": true,
		"": false, "DISABLED": false, "PROVISIONING": false,
	}
)

// meshPlane is the state of a control plane or a data plane.
type meshPlane struct {
	State, Implementation string
	Details               []meshDetail
}

type meshDetail struct{ Code, Details string }

func (p meshPlane) message() string {
	var texts []string
	for _, detail := range p.Details {
		texts = append(texts, detail.Details)
	}
	return strings.Join(texts, " ")
}

// waitsForControlPlane reports whether a data plane has failed only because the control plane is not active.
func (p meshPlane) waitsForControlPlane() bool {
	return slices.ContainsFunc(p.Details, func(d meshDetail) bool { return d.Code == "MANAGED_CONTROL_PLANE_REQUIRED" })
}

func meshHealth(s *State, r reading) {
	var state struct {
		ControlPlaneManagement, DataPlaneManagement meshPlane
		Conditions                                  []struct{ Severity, Details string }
	}
	r.decode(&state)
	control, data := state.ControlPlaneManagement, state.DataPlaneManagement
	for _, condition := range state.Conditions {
		s.note(meshSeverities[condition.Severity], condition.Details)
	}
	s.note(meshPlaneCodes[control.State], control.message())
	wanted := r.def.Position(r.spec) == On
	switch {
	case !data.waitsForControlPlane():
		s.note(meshPlaneCodes[data.State], data.message())
	case wanted:
		s.note(Pending, data.message())
	}
	s.noteInstalled(installedByControlPlaneCode, control.State)
	switch {
	case wanted && !s.IsInstalled():
		s.note(Pending, notYetInstalled)
	case r.def.TurnsOff(r.spec) && s.IsInstalled():
		s.note(Pending, stillInstalled)
	}
	if control.Implementation == "ISTIOD" && control.State != "DISABLED" {
		s.Notice = IstiodNotice
	}
}
