package sweep

import (
	"context"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/store"
)

const (
	// Interval is the time between sweeps.
	Interval = time.Hour
	// fleetChangeDelay gathers a burst of feature events into one look at the defaults.
	fleetChangeDelay = 45 * time.Second
)

// EnsureSweep schedules the first sweep. Each sweep schedules the next, so an instance looks only now and then.
func (r *Runner) EnsureSweep(ctx context.Context) error {
	ensuredAt := time.Unix(r.sweepEnsuredAt.Load(), 0)
	if r.now().Sub(ensuredAt) < Interval/2 {
		return nil
	}
	err := r.schedule(ctx, store.SweepID, func(old store.Doc[store.Task]) *store.Task {
		if !old.Value.NextAttemptAt.IsZero() {
			return nil
		}
		return &store.Task{Kind: store.Sweep, Last: old.Value.Last, NextAttemptAt: r.now()}
	})
	if err != nil {
		return err
	}
	r.sweepEnsuredAt.Store(r.now().Unix())
	return nil
}

// Retrigger schedules a run for every cluster of a project, of a policy, or of all. A message that is
// delivered twice starts only one task.
func (r *Runner) Retrigger(ctx context.Context, project, policyID string, req enroll.Request) error {
	return r.schedule(ctx, "retrigger-"+feature.Digest(req.Retrigger), func(old store.Doc[store.Task]) *store.Task {
		if old.Exists() {
			return nil
		}
		return &store.Task{Kind: store.Retrigger, Project: project, Policy: policyID, DryRun: req.DryRun, MessageID: req.Retrigger, NextAttemptAt: r.now()}
	})
}

// PolicyChanged schedules a scan of the clusters that a policy matches or used to match. It replaces
// an earlier such scan, finished or not.
func (r *Runner) PolicyChanged(ctx context.Context, id string) error {
	return r.schedule(ctx, "policy-"+feature.Digest(id), func(store.Doc[store.Task]) *store.Task {
		return &store.Task{Kind: store.PolicyChange, Policy: id, NextAttemptAt: r.now()}
	})
}

// FleetChanged schedules a look at a fleet's defaults.
func (r *Runner) FleetChanged(ctx context.Context, fleet string) error {
	return r.schedule(ctx, "fleet-"+fleet, func(old store.Doc[store.Task]) *store.Task {
		return fleetChangeTask(old.Value, fleet, r.now())
	})
}

// fleetChangeTask returns the task that replaces old, or nil if old is about to look at the defaults anyway.
func fleetChangeTask(old store.Task, fleet string, now time.Time) *store.Task {
	at := now.Add(fleetChangeDelay)
	if !old.Started() && old.DueBy(at) {
		return nil
	}
	task := &store.Task{Kind: store.FleetChange, Project: fleet, DefaultsReadAt: old.DefaultsReadAt, NextAttemptAt: at}
	// The digest lets a scan stop early. One that was cut short has not shown those defaults to every member.
	if !old.Started() {
		task.DefaultsDigest = old.DefaultsDigest
	}
	return task
}

// schedule stores the task that replacement returns for the stored one. If that is nil, it changes nothing.
func (r *Runner) schedule(ctx context.Context, id string, replacement func(old store.Doc[store.Task]) *store.Task) error {
	return store.RetryOnConflict(func() error {
		old, err := r.Store.Task(ctx, id)
		if err != nil {
			return err
		}
		task := replacement(old)
		if task == nil {
			return nil
		}
		if _, err := r.Store.SaveTask(ctx, old, *task); err != nil {
			return err
		}
		r.sendIfDue(ctx, id, *task)
		return nil
	})
}
