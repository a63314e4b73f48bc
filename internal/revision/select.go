package revision

import (
	"fmt"
	"slices"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/store"
	"github.com/fleet-enroller/enroller/policy"
)

// Select returns the policies that apply to a cluster, each at the revision that its wave allows.
func (c *Catalog) Select(cluster enroll.Candidate) enroll.Selection {
	s := selection{cluster: cluster}
	var withheld []*Entry
	for i := range c.entries {
		e := &c.entries[i]
		r, mark := &e.Status.Rollout, cluster.Rollouts[e.ID]
		switch {
		case !r.Underway():
			if s.add(e.live, e.Status.LiveRevision) {
				s.mark(e.ID, mark)
			}
		case c.assumes(e.ID) || e.Gate.Opens(cluster):
			if s.add(e.live, e.Status.LiveRevision) || mark > 0 || e.Gate.Admitted(cluster.RecordID) {
				s.mark(e.ID, r.Sequence)
				s.Halted = s.Halted || r.State == store.Halted
			}
		default:
			number := e.Gate.Fallback(cluster)
			if _, kept := c.compiled[revisionKey{e.ID, number}]; !kept && number != 0 {
				number = r.Completed.Revision
			}
			s.mark(e.ID, mark)
			if live := e.Live(); !s.add(c.compiled[revisionKey{e.ID, number}], number) && live != nil && live.Mode == policy.Enforce && s.matches(live) {
				withheld = append(withheld, e)
			}
		}
	}
	c.guard(&s)
	for _, e := range withheld {
		// A cluster is not first enrolled under half of its policies. Rollouts share one order, so two cannot wait for each other.
		if s.Wait == nil && (len(s.Enforced) == 0 || !cluster.Registered) {
			s.Wait = &enroll.Wait{Reason: enroll.RolloutPending, Policy: e.ID, Message: fmt.Sprintf("Policy %s is rolling out, and has not reached this cluster.", e.ID)}
			if state := e.Status.Rollout.State; state != store.Progressing {
				s.Wait.Fix = fmt.Sprintf("The rollout is %s: see enroller rollout status %s.", state, e.ID)
			}
		}
	}
	s.Enforcing = func(id string) bool {
		e := c.Entry(id)
		return e != nil && e.Live() != nil && e.Live().Mode == policy.Enforce
	}
	s.MayFollow = func(id, key, digest string) bool {
		e := c.Entry(id)
		return e != nil && (c.assumes(id) || e.Gate.Follows(cluster, key, digest))
	}
	return s.Selection
}

// guard holds a cluster back for an invalid enforce policy. If that has a good revision, which can only
// be a dry run or off, the one thing held back is registering under other policies.
func (c *Catalog) guard(s *selection) {
	for i := range c.entries {
		e := &c.entries[i]
		if e.guard != nil && (e.Status.LiveDigest == "" || !s.cluster.Registered && len(s.Enforced) > 0) && s.matches(e.guard) {
			s.invalid(e.ID)
		}
	}
}

type selection struct {
	enroll.Selection
	cluster enroll.Candidate
}

func (s *selection) matches(p *policy.Policy) bool {
	match := p.Match(s.cluster.Subject)
	const mostWarnings = 10
	if match.Err != nil && len(s.Warnings) < mostWarnings {
		if warning := fmt.Sprintf("Policy %s is taken not to match: %.300s", p.ID, match.Err); !slices.Contains(s.Warnings, warning) {
			s.Warnings = append(s.Warnings, warning)
		}
	}
	return match.Matched
}

// add takes a revision if it matches, and reports whether it is enforced.
func (s *selection) add(revision compiled, number int64) bool {
	p := revision.Policy
	switch {
	case p == nil || p.Mode == policy.Off || !p.Matchable() || !s.matches(p):
	case !revision.valid && p.Mode == policy.Enforce:
		s.invalid(p.ID)
	case !revision.valid:
	case p.Mode == policy.DryRun:
		s.DryRun = append(s.DryRun, p)
	default:
		if s.Revisions == nil {
			s.Revisions = map[string]int64{}
		}
		s.Enforced, s.Revisions[p.ID] = append(s.Enforced, p), number
		return true
	}
	return false
}

// mark notes the latest rollout of a policy that has reached the cluster.
func (s *selection) mark(id string, sequence int64) {
	if sequence == 0 {
		return
	}
	if s.Rollouts == nil {
		s.Rollouts = map[string]int64{}
	}
	s.Rollouts[id] = sequence
}

func (s *selection) invalid(id string) {
	s.Wait = &enroll.Wait{
		Reason: enroll.PolicyInvalid, Policy: id,
		Message: fmt.Sprintf("Policy %s matches the cluster, is invalid, and has no good revision to enforce.", id),
		Fix:     fmt.Sprintf("Correct the errors listed in policyStatus/%s.", id),
	}
}
