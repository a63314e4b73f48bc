package sweep

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/revision"
	"github.com/fleet-enroller/enroller/internal/store"
)

// claimTTL is longer than the function may run, so a claim runs out only if its instance has died.
const claimTTL = enroll.Deadline + time.Minute

// Outbox sends the function's messages to itself.
type Outbox interface {
	Clusters(ctx context.Context, requests []enroll.Request) error
	Policies(ctx context.Context, ids []string) error
	Tasks(ctx context.Context, ids []string) error
}

// Runner carries out scans as tasks. Each invocation lists some folders or scans some clusters, and keeps
// its place in Firestore. So a scan survives a crash, and no folder or project is too large for the function's deadline.
type Runner struct {
	Store    *store.Store
	Assessor enroll.Assessor
	// Bulk starts a new bulk read.
	Bulk func() NotingCloud
	// WithTimeout is context.WithTimeout, as the assessor's clock measures time.
	WithTimeout func(context.Context, time.Duration) (context.Context, context.CancelFunc)
	Loader      *revision.Loader
	Checker     *revision.Checker
	Rollouts    *revision.Rollouts
	Outbox      Outbox
	Log         *slog.Logger

	// sweepEnsuredAt is when this instance last saw that a sweep is scheduled, in Unix seconds.
	sweepEnsuredAt atomic.Int64
}

func (r *Runner) now() time.Time { return r.Assessor.Clock.Now() }

// Work does one invocation's share of a task, if the task is due.
func (r *Runner) Work(ctx context.Context, id string) error {
	doc, err := r.Store.Task(ctx, id)
	if err != nil || !doc.Value.DueBy(r.now()) {
		return err
	}
	// Putting the next attempt off claims the task. If this instance dies, the task falls due again
	// and this share is repeated.
	task := doc.Value
	task.NextAttemptAt = r.now().Add(claimTTL)
	claimed, err := r.Store.SaveTask(ctx, doc, task)
	if err != nil {
		return ignoreConflict(err)
	}
	run, err := r.newTaskRun(ctx, id, task)
	if err != nil {
		return err
	}
	if err := run.advance(ctx); err != nil {
		return err
	}
	if _, err := r.Store.SaveTask(ctx, claimed, run.task); err != nil {
		return ignoreConflict(err)
	}
	r.sendIfDue(ctx, id, run.task)
	return nil
}

// ignoreConflict leaves a task to whoever else has claimed or restarted it.
func ignoreConflict(err error) error {
	if errors.Is(err, enroll.ErrChanged) {
		return nil
	}
	return err
}

// sendIfDue sends a message for a task that is due, so that it need not wait for the next tick.
// If the message cannot be sent, that tick still picks the task up.
func (r *Runner) sendIfDue(ctx context.Context, id string, task store.Task) {
	if !task.DueBy(r.now()) {
		return
	}
	if err := r.Outbox.Tasks(ctx, []string{id}); err != nil {
		r.Log.WarnContext(ctx, "the task waits for the next tick", "task", id, "error", err)
	}
}
