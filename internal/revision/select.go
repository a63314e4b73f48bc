package revision

import (
	"fmt"
	"slices"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/store"
	"github.com/fleet-enroller/enroller/policy"
)

const maxMatchWarnings = 10

// Select returns the policies that apply to a cluster, each at the revision that its wave allows.
func (c *Catalog) Select(cluster enroll.Candidate) enroll.Selection {
	s := selection{cluster: cluster}
	// withheld are the enforced policies that match the cluster, but whose rollouts have not reached it.
	var withheld []*Entry
	for i := range c.entries {
		e := &c.entries[i]
		r, reachedBy := &e.Status.Rollout, cluster.Rollouts[e.ID]
		switch {
		case !r.Underway():
			enforced := s.add(e.live, e.Status.LiveRevision)
			if enforced {
				s.noteReachedBy(e.ID, reachedBy)
			}
		case c.assumesComplete(e.ID) || e.Gate.Opens(cluster):
			enforced := s.add(e.live, e.Status.LiveRevision)
			if enforced || reachedBy > 0 || e.Gate.Admitted(cluster.RecordID) {
				s.noteReachedBy(e.ID, r.Sequence)
				s.Halted = s.Halted || r.State == store.Halted
			}
		default:
			number := e.Gate.Fallback(cluster)
			if _, inUse := c.revisions[revisionKey{id: e.ID, number: number}]; !inUse && number != 0 {
				number = r.Completed.Revision
			}
			s.noteReachedBy(e.ID, reachedBy)
			enforced := s.add(c.revision(e.ID, number), number)
			if !enforced && e.liveIsEnforced() {
				matched := s.match(e.Live())
				if matched {
					withheld = append(withheld, e)
				}
			}
		}
	}
	for i := range c.entries {
		s.applyGuard(&c.entries[i])
	}
	// A cluster is not first enrolled under half of its policies. Rollouts share one order, so two cannot wait for each other.
	notYetEnrolled := len(s.Enforced) == 0 || !cluster.Registered
	if len(withheld) > 0 && s.Wait == nil && notYetEnrolled {
		s.Wait = waitForRollout(withheld[0])
	}
	s.Enforcing = func(id string) bool {
		e := c.Entry(id)
		return e != nil && e.liveIsEnforced()
	}
	s.MayFollow = func(id, key, digest string) bool {
		e := c.Entry(id)
		if e == nil {
			return false
		}
		return c.assumesComplete(id) || e.Gate.Follows(cluster, key, digest)
	}
	return s.Selection
}

// selection is the answer of Select while it is being put together.
type selection struct {
	enroll.Selection
	cluster enroll.Candidate
}

// match reports whether a policy matches the cluster. If that cannot be told, it adds a warning.
func (s *selection) match(p *policy.Policy) bool {
	match := p.Match(s.cluster.Subject)
	if match.Err != nil && len(s.Warnings) < maxMatchWarnings {
		warning := fmt.Sprintf("Policy %s is taken not to match: %.300s", p.ID, match.Err)
		if !slices.Contains(s.Warnings, warning) {
			s.Warnings = append(s.Warnings, warning)
		}
	}
	return match.Matched
}

// add takes a revision if it matches the cluster, and reports whether it took it as enforced.
func (s *selection) add(revision compiledRevision, number int64) (enforced bool) {
	p := revision.policy
	if p == nil || p.Mode == policy.Off || !p.Matchable() {
		return false
	}
	matched := s.match(p)
	switch {
	case !matched:
		return false
	case !revision.valid:
		if p.Mode == policy.Enforce {
			s.Wait = waitForValidPolicy(p.ID)
		}
		return false
	case p.Mode == policy.DryRun:
		s.DryRun = append(s.DryRun, p)
		return false
	}
	if s.Revisions == nil {
		s.Revisions = map[string]int64{}
	}
	s.Revisions[p.ID] = number
	s.Enforced = append(s.Enforced, p)
	return true
}

// applyGuard makes the cluster wait if an invalid enforce policy matches it. If that policy has a live
// revision, which can only be a dry run or off, the cluster waits only when other policies are about
// to register it.
func (s *selection) applyGuard(e *Entry) {
	hasLiveRevision := e.Status.LiveDigest != ""
	aboutToRegister := !s.cluster.Registered && len(s.Enforced) > 0
	applies := !hasLiveRevision || aboutToRegister
	if e.guard == nil || !applies {
		return
	}
	matched := s.match(e.guard)
	if matched {
		s.Wait = waitForValidPolicy(e.ID)
	}
}

// noteReachedBy notes the sequence of the latest rollout of a policy that has reached the cluster.
func (s *selection) noteReachedBy(id string, sequence int64) {
	if sequence == 0 {
		return
	}
	if s.Rollouts == nil {
		s.Rollouts = map[string]int64{}
	}
	s.Rollouts[id] = sequence
}

func waitForValidPolicy(id string) *enroll.Wait {
	return &enroll.Wait{
		Reason:  enroll.PolicyInvalid,
		Policy:  id,
		Message: fmt.Sprintf("Policy %s matches the cluster, is invalid, and has no good revision to enforce.", id),
		Fix:     fmt.Sprintf("Correct the errors listed in policyStatus/%s.", id),
	}
}

func waitForRollout(e *Entry) *enroll.Wait {
	wait := &enroll.Wait{
		Reason:  enroll.RolloutPending,
		Policy:  e.ID,
		Message: fmt.Sprintf("Policy %s is rolling out, and has not reached this cluster.", e.ID),
	}
	if state := e.Status.Rollout.State; state != store.Progressing {
		wait.Fix = fmt.Sprintf("The rollout is %s: see enroller rollout status %s.", state, e.ID)
	}
	return wait
}
