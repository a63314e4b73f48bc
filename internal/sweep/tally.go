package sweep

import (
	"context"
	"errors"
	"slices"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/revision"
	"github.com/fleet-enroller/enroller/internal/store"
	"github.com/fleet-enroller/enroller/policy"
)

// count adds a cluster to the tally of each policy that matches it.
func (s *slice) count(ctx context.Context, f Finding) {
	t := &s.task
	if t.Kind != store.Sweep && t.Kind != store.PolicyChange {
		return
	}
	// The counts are of the live revisions, also on clusters that a rollout has yet to reach.
	live := s.catalog.Assuming(revision.AllPolicies)
	if s.catalog.RollingOut() {
		if f = s.survey.Again(ctx, f, live); f.Err != nil {
			return
		}
	}
	selection := f.Input.Selection
	for _, p := range slices.Concat(selection.Enforced, selection.DryRun) {
		if t.Policy != "" && p.ID != t.Policy {
			continue
		}
		changes, blocks := len(f.Result.Steps) > 0, f.Result.Record.State == enroll.Blocked
		if p.Mode == policy.DryRun {
			alone := f
			if len(selection.DryRun) > 1 {
				alone = s.survey.Again(ctx, f, onlyTrial{live, p.ID})
			}
			changes = alone.Err == nil && alone.Trial != nil && len(alone.Trial.Steps) > 0 && feature.Digest(alone.Trial.Steps) != feature.Digest(f.Result.Steps)
			blocks = alone.Err == nil && alone.Trial != nil && alone.Trial.Record.State == enroll.Blocked
		}
		if t.Tally.Policies == nil {
			t.Tally.Policies = map[string]store.PolicyTally{}
		}
		tally := t.Tally.Policies[p.ID]
		if tally.Matched++; changes {
			tally.WouldChange++
		}
		if blocks {
			tally.WouldBlock++
		}
		t.Tally.Policies[p.ID] = tally
	}
}

// onlyTrial leaves out all dry-run policies but one.
type onlyTrial struct {
	enroll.Policies
	id string
}

func (o onlyTrial) Select(c enroll.Candidate) enroll.Selection {
	selection := o.Policies.Select(c)
	selection.DryRun = slices.DeleteFunc(selection.DryRun, func(p *policy.Policy) bool { return p.ID != o.id })
	return selection
}

// saveCounts puts a policy's tally in its status, unless a newer revision has gone live meanwhile.
func (s *slice) saveCounts(ctx context.Context, e revision.Entry, tally store.PolicyTally) (err error) {
	for range mostTries {
		var doc store.Doc[store.PolicyStatus]
		if doc, err = s.Store.PolicyStatus(ctx, e.ID); err != nil {
			return err
		}
		status := doc.Value
		if !doc.Exists() || status.LiveRevision != e.Status.LiveRevision || tally == (store.PolicyTally{Matched: status.MatchedClusters, WouldChange: status.WouldChange, WouldBlock: status.WouldBlock}) {
			return nil
		}
		status.MatchedClusters, status.WouldChange, status.WouldBlock = tally.Matched, tally.WouldChange, tally.WouldBlock
		if _, err = s.Store.SavePolicyStatus(ctx, doc, store.StatusChange{Status: status}); !errors.Is(err, enroll.ErrChanged) {
			break
		}
	}
	return err
}
