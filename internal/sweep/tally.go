package sweep

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/revision"
	"github.com/fleet-enroller/enroller/internal/store"
	"github.com/fleet-enroller/enroller/policy"
)

// maxUnreadableListed bounds the size of a task's document.
const maxUnreadableListed = 200

// noteUnreadable adds to the tally what could not be read, and will not be tried again.
func (s *taskRun) noteUnreadable(unreadable []Unreadable) {
	tally := &s.task.Tally
	for _, u := range unreadable {
		tally.UnreadableCount++
		if len(tally.Unreadable) < maxUnreadableListed {
			tally.Unreadable = append(tally.Unreadable, store.Unreadable{
				Name:   u.Name,
				Error:  shortError(u.Err),
				Denied: isDenied(u.Err),
				Since:  unreadableSince(s.task.Last, u.Name, s.now()),
			})
		}
	}
}

func shortError(err error) string { return fmt.Sprintf("%.500s", err) }

// hasNoted reports whether the tally lists this very failure.
func (s *taskRun) hasNoted(u Unreadable) bool {
	return slices.ContainsFunc(s.task.Tally.Unreadable, func(noted store.Unreadable) bool {
		return noted.Name == u.Name && noted.Error == shortError(u.Err)
	})
}

// unreadableSince returns since when something has been unreadable that cannot be read now. last is the scan
// before. If that had more failures than it could list, one that it left out goes by the last that it listed.
func unreadableSince(last *store.Tally, name string, now time.Time) time.Time {
	if last == nil {
		return now
	}
	at := slices.IndexFunc(last.Unreadable, func(u store.Unreadable) bool { return u.Name == name })
	if at < 0 && last.UnreadableCount > len(last.Unreadable) {
		at = len(last.Unreadable) - 1
	}
	if at < 0 || last.Unreadable[at].Since.IsZero() {
		return now
	}
	return last.Unreadable[at].Since
}

// countsPolicies reports whether the task looks at every cluster of a policy, and so can count them.
func (s *taskRun) countsPolicies() bool {
	return s.task.Kind == store.Sweep || s.task.Kind == store.PolicyChange
}

func (s *taskRun) coversPolicy(id string) bool { return s.task.Policy == "" || s.task.Policy == id }

// countCluster adds a cluster that exists to the tally, and to the counts of each policy that matches it.
func (s *taskRun) countCluster(ctx context.Context, f Finding) {
	if f.Err != nil {
		s.countByRecord(f.Input.Last)
		return
	}
	if f.Gone() {
		return
	}
	s.task.Tally.Clusters++
	if !s.countsPolicies() {
		return
	}
	// The counts are of the live revisions, also on clusters that a rollout has yet to reach.
	live := s.catalog.Ungated()
	if gate := f.Input.Selection.Gate; len(f.Result.Withheld()) > 0 || gate.Behind {
		f = s.scan.Reassess(ctx, f, live)
	}
	if f.Err != nil {
		return
	}
	selection := f.Input.Selection
	for _, p := range slices.Concat(selection.Enforced, selection.DryRun) {
		switch {
		case !s.coversPolicy(p.ID):
		case p.Mode != policy.DryRun:
			s.addEffect(p.ID, enforcedEffect(f.Result))
		case len(selection.DryRun) == 1:
			s.addEffect(p.ID, dryRunEffect(f.Result, f))
		default:
			alone := s.scan.Reassess(ctx, f, withOneDryRun{Policies: live, id: p.ID})
			s.addEffect(p.ID, dryRunEffect(f.Result, alone))
		}
	}
}

// countByRecord counts a cluster that could not be read as it was last seen.
func (s *taskRun) countByRecord(last enroll.Record) {
	if !s.countsPolicies() || last.State == enroll.Removed {
		return
	}
	for _, id := range last.Policies {
		if s.coversPolicy(id) {
			s.addEffect(id, effect{changes: len(last.Plan) > 0, blocks: last.State == enroll.Blocked})
		}
	}
}

// effect is what a policy would do to one cluster.
type effect struct{ changes, blocks bool }

func enforcedEffect(plan enroll.Result) effect {
	return effect{changes: len(plan.Steps) > 0, blocks: plan.Record.State == enroll.Blocked}
}

// dryRunEffect compares the plan under the enforced policies with a finding that adds one dry-run
// policy. Steps that would be taken anyway are not that policy's change.
func dryRunEffect(enforced enroll.Result, withDryRun Finding) effect {
	trial := withDryRun.Trial
	if withDryRun.Err != nil || trial == nil {
		return effect{}
	}
	return effect{
		changes: len(trial.Steps) > 0 && feature.Digest(trial.Steps) != feature.Digest(enforced.Steps),
		blocks:  trial.Record.State == enroll.Blocked,
	}
}

func (s *taskRun) addEffect(id string, e effect) {
	counts := s.task.Tally.Policies[id]
	counts.Matched++
	if e.changes {
		counts.WouldChange++
	}
	if e.blocks {
		counts.WouldBlock++
	}
	if s.task.Tally.Policies == nil {
		s.task.Tally.Policies = map[string]store.PolicyTally{}
	}
	s.task.Tally.Policies[id] = counts
}

// withOneDryRun leaves out all dry-run policies but one.
type withOneDryRun struct {
	enroll.Policies
	id string
}

func (w withOneDryRun) Select(c enroll.Candidate) enroll.Selection {
	selection := w.Policies.Select(c)
	selection.DryRun = slices.DeleteFunc(selection.DryRun, func(p *policy.Policy) bool { return p.ID != w.id })
	return selection
}

// savePolicyCounts puts what the scan counted in the status of each policy that it covered.
func (s *taskRun) savePolicyCounts(ctx context.Context) error {
	for _, e := range s.catalog.Entries() {
		if !s.countsPolicies() || !s.coversPolicy(e.ID) {
			continue
		}
		err := store.RetryOnConflict(func() error { return s.saveCounts(ctx, e, s.task.Tally.Policies[e.ID]) })
		if err != nil {
			return err
		}
	}
	return nil
}

// saveCounts writes nothing if the counts are unchanged, or if another revision has gone live meanwhile.
func (s *taskRun) saveCounts(ctx context.Context, e revision.Entry, counts store.PolicyTally) error {
	doc, err := s.Store.PolicyStatus(ctx, e.ID)
	if err != nil {
		return err
	}
	status := doc.Value
	// A sweep that began before the edit has counted under two revisions. The policy's own scan counts rightly.
	spansEdit := s.task.Kind == store.Sweep && status.LiveAt.After(s.task.StartedAt)
	editedMeanwhile := spansEdit || status.LiveRevision != e.Status.LiveRevision
	incomplete := s.task.Tally.UnreadableCount > 0
	unchanged := status.Counts() == counts && status.CountsIncomplete == incomplete
	if !doc.Exists() || editedMeanwhile || unchanged {
		return nil
	}
	status.CountsIncomplete = incomplete
	status.MatchedClusters = counts.Matched
	status.WouldChange = counts.WouldChange
	status.WouldBlock = counts.WouldBlock
	_, err = s.Store.SavePolicyStatus(ctx, doc, store.StatusChange{Status: status})
	return err
}
