package googleapis

import "cmp"

// A project that is shut down keeps all that it holds, so that it can be restored. Meanwhile only
// Resource Manager answers for it.
const (
	projectActive   = "ACTIVE"
	projectShutDown = "DELETE_REQUESTED"
)

func (p Project) state() string { return cmp.Or(p.State, projectActive) }

func (p Project) isShutDown() bool { return p.State == projectShutDown }

func (p Project) inState(state string) Project {
	p.State = state
	return p
}

func (p Project) setsOnlyState() bool {
	setsMore := p.Number != "" || p.Parent != "" || p.DisabledServices != nil || p.NoHubAgentGrant
	return p.State != "" && !setsMore
}

// consumerInvalid is the answer for a project that is shut down. It does not say so.
func consumerInvalid(p *project, service string) *apiError {
	return fail(codePermissionDenied, "Permission denied on resource project %s.", p.ID).
		with(errorInfo("CONSUMER_INVALID", "googleapis.com", object{"consumer": "projects/" + p.ID, "service": service}))
}
