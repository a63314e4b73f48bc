package enroll

import (
	"context"
	"errors"
	"log/slog"
)

// Reconciler enrolls clusters. It is safe for concurrent use, across instances too.
type Reconciler struct {
	Assessor
	Writer   Writer
	Store    Store
	Policies func(context.Context) (Policies, error)
	Random   Random
	Log      *slog.Logger
	// WakeRollouts, if set, has the rollouts take in a cluster's report now, and not at the next tick.
	//
	// Deprecated: plumbing for this module's rollouts. It keeps working.
	WakeRollouts func(context.Context) error

	slow slowOperations
}

// ErrNoSuchCluster says that a request named a cluster that does not exist and never had a record.
var ErrNoSuchCluster = errors.New("no such cluster")

// mostRuns bounds the runs for one request, when other triggers keep arriving.
const mostRuns = 6

// Reconcile brings one cluster as near to its policies as it can get now, and records the outcome.
// It fails only when the record could not be read or written; then the request should be made again.
func (r *Reconciler) Reconcile(ctx context.Context, req Request) (err error) {
	start := r.Clock.Now()
	for range mostRuns {
		var moreQueued bool
		moreQueued, err = newRun(r, req).reconcile(ctx)
		switch {
		case errors.Is(err, ErrChanged):
			// Someone else wrote the record before we had the lease, so start again from what they wrote.
		case errors.Is(err, errLeaseLost):
			return nil // whoever has the lease now does the work
		case err == nil && moreQueued && r.Clock.Now().Sub(start) <= runBudget:
			req = Request{Target: req.Target, IfDue: true}
		default:
			return err
		}
	}
	return err
}
