package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/app"
	"github.com/fleet-enroller/enroller/internal/rollout"
)

// awaitPolicies lets edits go live. Straight after a push, the clusters would otherwise be judged by the old policies.
func awaitPolicies(ctx context.Context, cmd *cobra.Command, s *app.Services) error {
	ids, err := s.Checker.PendingEdits(ctx)
	if err != nil || len(ids) == 0 {
		return err
	}
	names := joined(ids)
	fmt.Fprintln(cmd.ErrOrStderr(), printable("Waiting for edits to go live, which takes a minute or two: "+names))
	for err == nil && len(ids) > 0 {
		if err = s.Clock.Sleep(ctx, time.Second); err == nil {
			ids, err = s.Checker.PendingEdits(ctx)
		}
	}
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("stopped waiting for edits to %s to go live, and published nothing: enroller doctor checks that the function is running", names)
	}
	return err
}

// backfill follows clusters through their records.
type backfill struct {
	*app.Services
	sel selector
	// records holds each cluster's latest record. pending holds when it was last written before the
	// message, for the clusters that have not come to rest since.
	records map[string]enroll.Record
	pending map[string]time.Time
	unread  []string
	// awaited holds the revisions that a rollout has yet to bring to a cluster.
	awaited map[string]map[string]int64
	// rollouts are the policies' rollouts that are underway.
	rollouts []namedRollout
}

// newBackfill finds the clusters first. The function leaves a record alone when nothing changes,
// so only the plan can tell which records to wait for.
func newBackfill(cmd *cobra.Command, s *app.Services, sel selector, wait bool) (*backfill, error) {
	b := &backfill{Services: s, sel: sel, records: map[string]enroll.Record{}, pending: map[string]time.Time{}, awaited: map[string]map[string]int64{}}
	catalog, err := s.Loader.Catalog(cmd.Context())
	if err != nil {
		return nil, err
	}
	if known := len(sel.policies) == 0 || catalog.Entry(sel.policies[0]) != nil; !wait && known {
		return b, nil
	}
	found, err := sel.scan(cmd, s, catalog, nil)
	for _, u := range found.unreadable {
		b.unread = append(b.unread, "Could not read "+u.Name+": "+u.Err.Error())
	}
	for _, f := range found.findings {
		id, last := f.Input.Target.RecordID(), f.Input.Last
		if err == nil && catalog.RollingOut() {
			after := found.Reassess(cmd.Context(), f, catalog.Ungated())
			if revisions := after.Input.Selection.Revisions; len(after.Result.Steps) > 0 && !maps.Equal(revisions, last.Revisions) {
				b.awaited[id] = revisions
			}
		}
		if err == nil && (b.awaited[id] != nil || found.NeedsWork(f) || f.Result.Retryable()) {
			b.pending[id] = last.UpdatedAt
		} else if !last.AtRest() {
			b.pending[id] = time.Time{}
		}
		if last.Cluster == "" {
			last = enroll.Record{Cluster: f.Input.Target.String(), State: enroll.Waiting, Message: "The function has not looked at it yet."}
		}
		b.records[id] = last
	}
	return b, err
}

func (b *backfill) wait(ctx context.Context, cmd *cobra.Command, output format) error {
	// Planning again reads every project, so each time it takes a longer standstill.
	patience, movedAt := 3*time.Second, b.Clock.Now()
	bar := newProgress(cmd, "Enrolling", true)
	for pause := 200 * time.Millisecond; ; pause = min(pause*3/2, time.Second+time.Duration(len(b.pending))*10*time.Millisecond) {
		note := ""
		if len(b.rollouts) > 0 {
			note = b.rollouts[0].Message
		}
		bar.show(len(b.records)-len(b.pending), len(b.records), note)
		if len(b.pending) == 0 || b.heldUp() || b.Clock.Sleep(ctx, pause) != nil {
			break
		}
		before := len(b.pending)
		err := b.refresh(ctx)
		if len(b.pending) < before {
			movedAt = b.Clock.Now()
		} else if err == nil && b.Clock.Now().Sub(movedAt) > patience {
			bar.clear()
			err = b.replan(cmd)
			patience, movedAt = 2*patience, b.Clock.Now()
		}
		if err != nil && ctx.Err() == nil {
			bar.clear()
			fmt.Fprintln(cmd.ErrOrStderr(), printable("Trying again: "+err.Error()))
		}
	}
	bar.clear()
	if cmd.Context().Err() != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "Interrupted. The function carries on; run this again to follow it.")
		return exitStatus(exitInterrupted)
	}
	return b.report(cmd, output)
}

func (b *backfill) unreached(id string) bool {
	for policy, revision := range b.awaited[id] {
		if b.records[id].Revisions[policy] < revision {
			return true
		}
	}
	return false
}

// heldUp reports whether all that is left waits for rollouts that have stopped.
func (b *backfill) heldUp() bool {
	for id := range b.pending {
		if b.records[id].Reason != enroll.RolloutPending && !b.unreached(id) {
			return false
		}
	}
	return len(b.rollouts) > 0 && !slices.ContainsFunc(b.rollouts, func(r namedRollout) bool { return r.State == rollout.Progressing })
}

func (b *backfill) refresh(ctx context.Context) error {
	all, err := readRollouts(ctx, b.Services, nil)
	if err != nil {
		return err
	}
	b.rollouts = slices.DeleteFunc(all, func(r namedRollout) bool { return r.State == rollout.Complete })
	ids := slices.Sorted(maps.Keys(b.pending))
	return b.Store.EachRecord(ctx, ids, func(i int, r enroll.Record) {
		if r.Cluster == "" {
			return
		}
		if b.records[ids[i]] = r; r.AtRest() && !b.unreached(ids[i]) && r.UpdatedAt.After(b.pending[ids[i]]) {
			delete(b.pending, ids[i])
		}
	})
}

// replan stops waiting for clusters that have nothing left to do. If the function finished one while
// it was first being planned, its record will not be written again.
func (b *backfill) replan(cmd *cobra.Command) error {
	if !slices.ContainsFunc(slices.Collect(maps.Keys(b.pending)), func(id string) bool { return b.records[id].AtRest() }) {
		return nil
	}
	now, err := newBackfill(cmd, b.Services, b.sel, true)
	if err != nil {
		return err
	}
	for id, r := range now.records {
		if _, pending := now.pending[id]; !pending {
			b.records[id] = r
			delete(b.pending, id)
		}
	}
	return nil
}

func (b *backfill) report(cmd *cobra.Command, output format) error {
	var all []enroll.Record
	failed := []enroll.Record{}
	for _, id := range slices.Sorted(maps.Keys(b.records)) {
		r := public(b.records[id])
		_, unfinished := b.pending[id]
		irrelevant := b.sel.target == nil && (r.State == enroll.Removed || r.Reason == enroll.NoMatchingPolicy)
		if all = append(all, r); unfinished || r.State != enroll.Enrolled && !irrelevant {
			failed = append(failed, r)
		}
	}
	slices.SortStableFunc(failed, func(a, b enroll.Record) int { return urgency(a) - urgency(b) })
	if err := output.print(cmd.OutOrStdout(), statusView(cmd, failed, false)); err != nil {
		return err
	}
	fmt.Fprintln(cmd.ErrOrStderr(), stateCounts(all))
	var errs []error
	for _, text := range b.unread {
		errs = append(errs, errors.New(text))
	}
	switch {
	case len(b.pending) > 0 && b.heldUp():
		for _, r := range b.rollouts {
			errs = append(errs, fmt.Errorf("the rollout of %s is %s: %s", r.Policy, r.State, printable(r.Message)))
		}
	case len(b.pending) > 0:
		errs = append(errs, fmt.Errorf("stopped waiting with %d unfinished: the function carries on, so run this again to follow it", len(b.pending)))
	case len(failed) > 0:
		errs = append(errs, fmt.Errorf("%d of %d did not enroll", len(failed), len(all)))
	}
	return errors.Join(errs...)
}
