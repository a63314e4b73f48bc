package enroll

import (
	"fmt"
	"slices"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/policy"
)

// problem is one thing that keeps a cluster from being enrolled. A failed write's is stored with its attempt.
type problem struct {
	State   State  `json:"state"`
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
	// RetryAt is when a failed write may be made again.
	RetryAt time.Time `json:"retryAt,omitzero"`

	// feature is set for a problem that stops only that feature.
	feature feature.Name
	// awaits is set for a feature that is out of turn. It is the one that goes first.
	awaits feature.Name
	// policies is set for a problem that stops only their changes.
	policies []string
	// awaitsReadBack says that a write is done, and that the next read may show it.
	awaitsReadBack bool
	// announcedUntil is until when no look is needed, since the problem ends then, or an event will tell of its end.
	announcedUntil time.Time
}

func newProblem(reason Reason, format string, args ...any) *problem {
	return &problem{State: reasons[reason].state, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// withFix returns the problem with what a person should do about it.
func (p problem) withFix(format string, args ...any) *problem {
	p.Fix = fmt.Sprintf(format, args...)
	return &p
}

// endsByItself reports whether a problem is only a wait that needs nobody, given the cluster's other problems.
func (p *problem) endsByItself(all []*problem) bool {
	if p.Fix != "" || reasons[p.Reason].lasts() {
		return false
	}
	for i, other := range all {
		isAwaited := p.awaits != "" && other.feature == p.awaits
		if isAwaited && !other.endsByItself(slices.Concat(all[:i], all[i+1:])) {
			return false
		}
	}
	return true
}

// flawProblem reports a field that the policies could not settle for this cluster.
func flawProblem(flaw policy.Flaw) *problem {
	p := problem{State: Blocked, Reason: Reason(flaw.Kind), Message: flaw.Message}
	switch p.Reason {
	case PolicyConflict:
		return p.withFix("Give one of the policies %s a higher priority, or make them agree on %s.", list(flaw.Policies), flaw.Field)
	case PoliciesTooLarge:
		return p.withFix("Set fewer map entries or scopes, or narrow the policies' matches. The largest are %s.", list(flaw.Policies))
	case SourceNotAllowed:
		return p.withFix("Change %s in policy %s, or add the source to ENROLLER_SOURCES.", flaw.Field, list(flaw.Policies))
	default:
		return p.withFix("Label the cluster, or change %s in policy %s.", flaw.Field, list(flaw.Policies))
	}
}
