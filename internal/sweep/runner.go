package sweep

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/revision"
	"github.com/fleet-enroller/enroller/internal/rollout"
	"github.com/fleet-enroller/enroller/internal/store"
)

const (
	// Interval is the time between sweeps.
	Interval = time.Hour
	// fleetDelay gathers a burst of feature events, our own among them, into one look at the defaults.
	fleetDelay = 45 * time.Second
	taskLife   = 7 * 24 * time.Hour
	mostTries  = 5
)

// Outbox sends the function's messages to itself.
type Outbox interface {
	Clusters(ctx context.Context, requests []enroll.Request) error
	Policies(ctx context.Context, ids []string) error
	Tasks(ctx context.Context, ids []string) error
}

// Runner carries out surveys as tasks: a slice of projects for each invocation, with its place kept
// in Firestore, so that one survives a crash and no size of organization outlasts a deadline.
type Runner struct {
	Store    *store.Store
	Assessor enroll.Assessor
	Bulk     func() Cloud
	Library  *revision.Library
	Checker  *revision.Checker
	Rollouts *rollout.Controller
	Outbox   Outbox
	Log      *slog.Logger

	ensured atomic.Int64
}

func (r *Runner) now() time.Time { return r.Assessor.Clock.Now() }

// put stores what change makes of a task, if it returns true, and sends for it if it is due.
func (r *Runner) put(ctx context.Context, id string, change func(old store.Doc[store.Task]) (store.Task, bool)) error {
	for try := 1; ; try++ {
		old, err := r.Store.Task(ctx, id)
		if err != nil {
			return err
		}
		task, changed := change(old)
		if !changed {
			return nil
		}
		if _, err = r.Store.SaveTask(ctx, old, task); errors.Is(err, enroll.ErrChanged) && try < mostTries {
			continue
		} else if err != nil {
			return err
		}
		r.sendFor(ctx, id, task)
		return nil
	}
}

// sendFor saves a due task the wait for the next tick, which picks it up if this fails.
func (r *Runner) sendFor(ctx context.Context, id string, task store.Task) {
	if task.NextAttemptAt.IsZero() || task.NextAttemptAt.After(r.now()) {
		return
	}
	if err := r.Outbox.Tasks(ctx, []string{id}); err != nil {
		r.Log.WarnContext(ctx, "the task waits for the next tick", "task", id, "error", err)
	}
}

// EnsureSweep schedules the first sweep. Each one schedules the next, so an instance looks only now and then.
func (r *Runner) EnsureSweep(ctx context.Context) (err error) {
	if r.now().Sub(time.Unix(r.ensured.Load(), 0)) < Interval/2 {
		return nil
	}
	defer func() {
		if err == nil {
			r.ensured.Store(r.now().Unix())
		}
	}()
	return r.put(ctx, store.SweepID, func(old store.Doc[store.Task]) (store.Task, bool) {
		return store.Task{Kind: store.Sweep, Last: old.Value.Last, NextAttemptAt: r.now()}, old.Value.NextAttemptAt.IsZero()
	})
}

// RetriggerID returns the id of the task that a person's message starts.
func RetriggerID(messageID string) string { return "retrigger-" + feature.Digest(messageID) }

// Retrigger sends for every cluster of a project, of a policy, or for all, once for each message.
func (r *Runner) Retrigger(ctx context.Context, project, policyID string, req enroll.Request) error {
	return r.put(ctx, RetriggerID(req.Retrigger), func(old store.Doc[store.Task]) (store.Task, bool) {
		return store.Task{
			Kind: store.Retrigger, Project: project, Policy: policyID, DryRun: req.DryRun, MessageID: req.Retrigger, NextAttemptAt: r.now(),
		}, !old.Exists()
	})
}

// PolicyChanged sends for the clusters that a policy matches or used to match. It replaces an earlier such task.
func (r *Runner) PolicyChanged(ctx context.Context, id string) error {
	return r.put(ctx, "policy-"+feature.Digest(id), func(store.Doc[store.Task]) (store.Task, bool) {
		return store.Task{Kind: store.PolicyChange, Policy: id, NextAttemptAt: r.now()}, true
	})
}

// FleetChanged schedules a look at a fleet's defaults.
func (r *Runner) FleetChanged(ctx context.Context, fleet string) error {
	return r.put(ctx, "fleet-"+fleet, func(old store.Doc[store.Task]) (store.Task, bool) {
		at := r.now().Add(fleetDelay)
		was := old.Value
		scheduled := was.StartedAt.IsZero() && !was.NextAttemptAt.IsZero() && !was.NextAttemptAt.After(at)
		if !was.StartedAt.IsZero() {
			was.Defaults = "" // the survey that this replaces was not finished
		}
		return store.Task{Kind: store.FleetChange, Project: fleet, Defaults: was.Defaults, DefaultsAt: was.DefaultsAt, NextAttemptAt: at}, !scheduled
	})
}

// Work does the next slice of a task, if it is due.
func (r *Runner) Work(ctx context.Context, id string) error {
	doc, err := r.Store.Task(ctx, id)
	task := doc.Value
	if err != nil || task.NextAttemptAt.IsZero() || task.NextAttemptAt.After(r.now()) {
		return err
	}
	// Claim it. If this instance dies, the task falls due again and the slice is repeated.
	task.NextAttemptAt = r.now().Add(enroll.Deadline + time.Minute)
	if doc, err = r.Store.SaveTask(ctx, doc, task); err != nil {
		return dropIfChanged(err)
	}
	catalog, err := r.Library.Catalog(ctx)
	if err != nil {
		return err
	}
	s := &slice{Runner: r, follows: map[string]map[string]string{}, task: task, catalog: catalog, survey: NewSurvey(r.Assessor, r.Bulk(), r.Store, catalog, catalog.Policies(task.Policy))}
	if err := s.run(ctx); err != nil {
		return err
	}
	if err := errors.Join(s.packEntrants(), s.follow(ctx)); err != nil {
		return err
	}
	if _, err := r.Store.SaveTask(ctx, doc, s.task); err != nil {
		return dropIfChanged(err)
	}
	r.sendFor(ctx, id, s.task)
	return r.Outbox.Policies(ctx, s.check)
}

// dropIfChanged gives way to whoever else took or restarted the task.
func dropIfChanged(err error) error {
	if errors.Is(err, enroll.ErrChanged) {
		return nil
	}
	return err
}
