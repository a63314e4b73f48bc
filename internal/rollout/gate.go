package rollout

import (
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/store"
)

const ticketLength = 12

// ticket stands for a cluster in a rollout's admitted list, and gives it its stable place in the order.
func ticket(recordID string) string { return feature.Digest(recordID)[:ticketLength] }

// Gate says which revision of one policy a cluster may have. Every path to a write goes through it.
type Gate struct {
	policy   string
	rollout  store.Rollout
	admitted map[string]bool
}

// NewGate reads a policy's rollout.
func NewGate(policyID string, r store.Rollout) Gate {
	g := Gate{policyID, r, make(map[string]bool, len(r.Admitted)/ticketLength)}
	for rest := r.Admitted; len(rest) >= ticketLength; rest = rest[ticketLength:] {
		g.admitted[rest[:ticketLength]] = true
	}
	return g
}

// Admitted reports whether a wave has named the cluster.
func (g *Gate) Admitted(recordID string) bool {
	return len(g.admitted) > 0 && g.admitted[ticket(recordID)]
}

// Carries reports whether the cluster was reached by this rollout, or by an unfinished one before it.
func (g *Gate) Carries(c enroll.Candidate) bool { return c.Rollouts[g.policy] >= g.rollout.Since }

// IsNew reports whether the cluster was created after the rollout began. GKE gives whole seconds.
func (g *Gate) IsNew(c enroll.Candidate) bool {
	return !c.CreatedAt.Before(g.rollout.StartedAt.Truncate(time.Second))
}

// Opens reports whether the cluster gets the live revision of a rollout that is underway.
func (g *Gate) Opens(c enroll.Candidate) bool {
	r := &g.rollout
	switch {
	case c.Rollouts[g.policy] == r.Sequence:
		return true
	case r.State == store.Halted:
		return false
	case g.Admitted(c.RecordID) && (!g.IsNew(c) || g.Carries(c)): // a cluster does not inherit its namesake's place
		return r.State != store.Paused || r.Rollback
	}
	// A new cluster does not wait for a wave, and with nothing completed there is only the live revision.
	return g.IsNew(c) && !r.Completed.Enforced
}

// Fallback returns the revision for a cluster that the gate does not open for. Zero is none.
func (g *Gate) Fallback(c enroll.Candidate) int64 {
	if g.Carries(c) {
		return c.Revisions[g.policy]
	}
	return g.rollout.Completed.Revision
}

// Follows reports whether a cluster may move to a changed fleet default.
func (g *Gate) Follows(c enroll.Candidate, key, digest string) bool {
	r := &g.rollout
	return r.Followed[key] == digest || r.Underway() && r.Defaults[key] == digest && g.Opens(c)
}
