package enroll

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"time"
)

// Request asks for one cluster to be looked at. It carries no settings: everything is read afresh.
type Request struct {
	Target Target
	// Trigger says what caused the request, for the history.
	Trigger string
	Creator string
	// Retrigger is the id of the person's message behind the request. It clears waits after failures, once.
	Retrigger string
	DryRun    bool
	// IfDue drops the request unless the record's nextAttemptAt has come.
	IfDue bool
}

// Random supplies jitter and request ids.
type Random interface {
	Float64() float64
	UUID() string
}

// Reconciler enrolls clusters. It is safe for concurrent use, across instances too.
type Reconciler struct {
	Assessor
	Writer   Writer
	Store    Store
	Policies func(context.Context) (Policies, error)
	Random   Random
	Log      *slog.Logger
}

// ErrNoSuchCluster says that a request named a cluster that does not exist and never had a record.
var ErrNoSuchCluster = errors.New("no such cluster")

const (
	// patience is how long one run goes on polling and retrying before it leaves the rest to the tick.
	patience = 25 * time.Second
	// mostRounds bounds the rounds of observing and applying in one run.
	mostRounds = 10
	// mostRuns bounds the runs for one request, when other triggers keep arriving.
	mostRuns = 6
)

// Reconcile brings one cluster as near to its policies as it can get now, and records the outcome.
// It fails only when the record could not be read or written; then the request should be made again.
func (r *Reconciler) Reconcile(ctx context.Context, req Request) error {
	start := r.Clock.Now()
	var err error
	for range mostRuns {
		var again bool
		again, err = r.runOnce(ctx, req)
		switch {
		case errors.Is(err, ErrChanged):
			continue
		case errors.Is(err, errLeaseLost):
			return nil // whoever has the lease now does the work
		case err != nil || !again || r.Clock.Now().Sub(start) > patience:
			return err
		}
		req = Request{Target: req.Target, IfDue: true}
	}
	return err
}

// run is one pass over one cluster.
type run struct {
	*Reconciler
	req     Request
	log     *slog.Logger
	started time.Time
	// stored is the record as the store has it, and first as it was when the run began.
	stored   Stored
	first    Record
	holder   string
	policies Policies
	a        *Assessment
}

func (r *Reconciler) runOnce(ctx context.Context, req Request) (again bool, err error) {
	run := &run{Reconciler: r, req: req, log: r.Log.With("cluster", req.Target.String()), started: r.Clock.Now()}
	if goesOn, err := run.open(ctx); err != nil || !goesOn {
		return false, err
	}
	if run.policies, err = r.Policies(ctx); err != nil {
		return false, err
	}
	trouble, err := run.work(ctx)
	if err != nil {
		return false, err
	}
	return run.finish(ctx, trouble)
}

// work observes, plans, applies and reads back until the plan is empty or patience runs out.
// Trouble with Google comes back as a problem, for the record; an error is the store's.
func (r *run) work(ctx context.Context) (trouble *problem, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			if cause == any(r.Abort) {
				panic(cause)
			}
			r.log.ErrorContext(ctx, "panic", "error", fmt.Sprint(cause), "stack_trace", string(debug.Stack()))
			trouble = &problem{State: Retrying, Reason: InternalError, Message: "Fleet Enroller failed on this cluster.", Fix: "Report the stack trace in the function's log."}
		}
	}()
	a := r.a
	if err := r.choose(ctx, r.policies, a); err != nil {
		return r.readProblem(err), nil
	}
	mem := r.heed(a.Input.recall())
	mem.NotBefore = time.Time{}
	a.Input.Last.Memory = mem.encode()
	trouble = r.await(ctx)
	observe := r.observeAll
	for round, rereads := 0, 0; ; round++ {
		if err := observe(ctx); err != nil {
			return r.readProblem(err), nil
		}
		a.Input.Last = a.Result.Record
		ready := slices.DeleteFunc(slices.Clone(a.Result.Steps), func(s Step) bool { return s.later })
		if r.req.DryRun || r.ReadOnly || round == mostRounds || trouble != nil {
			break
		}
		if len(ready) > 0 && r.elapsed() < 2*patience {
			if err := r.apply(ctx, ready); err != nil {
				return nil, err
			}
			trouble = r.await(ctx)
		} else if !r.pause(ctx, &rereads) {
			break
		}
		observe = r.observeAll
		if r.onlySpecsUnderway() {
			observe = r.observeSpecs
		}
	}
	if err := r.try(ctx, a); err != nil {
		return r.readProblem(err), nil
	}
	return trouble, nil
}

func (r *run) elapsed() time.Duration { return r.Clock.Now().Sub(r.started) }

// observeAll reads the fleet's side, and the cluster again if a write to it has just ended.
func (r *run) observeAll(ctx context.Context) error {
	if a := r.a.Input.recall().Attempts[string(UpdateContainerd)]; a != nil && r.Clock.Now().Before(a.DoneAt.Add(readLag)) {
		if err := r.choose(ctx, r.policies, r.a); err != nil {
			return err
		}
	}
	return r.plan(ctx, &r.a.Input, &r.a.Result)
}

// observeSpecs is the cheap read-back, for when only the member's specs were written.
func (r *run) observeSpecs(ctx context.Context) error {
	in := &r.a.Input
	in.Now, in.Observed.featuresFresh = r.Clock.Now(), false
	if err := in.observeSpecs(ctx, r.Cloud); err != nil {
		return err
	}
	return r.replan(ctx, in, &r.a.Result)
}

func (r *run) onlySpecsUnderway() bool {
	for key, a := range r.a.Input.recall().Attempts {
		if key != specKey(a.Step.Feature) || a.Problem != nil && a.Problem.State != Blocked && a.Failures > 1 {
			return false
		}
	}
	return r.a.Input.Observed.Specs != nil
}

func (r *run) readProblem(err error) *problem {
	fault := asFault(err)
	if fault.Kind == Rejected {
		return blocked(SpecRejected, "Google refused a read: %s", fault.Message).fix("Check the cluster's name, and fleet.project and fleet.location in its policies.")
	}
	trouble := r.a.Input.explain(fault, "Reading from Google", Step{}, 0)
	if fault.RetryAfter > 0 {
		trouble.RetryAt = r.Clock.Now().Add(fault.RetryAfter)
		mem := recall(r.a.Input.Last.Memory)
		mem.NotBefore = trouble.RetryAt
		r.a.Input.Last.Memory = mem.encode()
	}
	return trouble
}

// heed lets a person's message, once, end the waits after failed writes.
func (r *run) heed(mem *memory) *memory {
	id := r.req.Retrigger
	if r.req.DryRun || len(mem.Attempts) == 0 || !mem.spend(id) {
		return mem
	}
	for key, a := range mem.Attempts {
		if !a.DoneAt.IsZero() && r.Clock.Now().After(a.DoneAt.Add(readLag)) {
			delete(mem.Attempts, key)
		}
		if a.Problem != nil && a.Problem.State == Blocked {
			a.Problem.RetryAt = time.Time{}
		}
	}
	return mem
}

// pause waits for a retry or a re-read that is due within the run's patience, and says whether it did.
func (r *run) pause(ctx context.Context, rereads *int) bool {
	const mostRereads = 3
	wait := patience
	for _, p := range r.a.Result.problems {
		if p.reread && *rereads < mostRereads {
			wait = min(wait, time.Second<<*rereads)
		} else if p.State == Retrying {
			wait = min(wait, p.RetryAt.Sub(r.Clock.Now()))
		}
	}
	if slices.ContainsFunc(r.a.Result.problems, func(p *problem) bool { return p.reread }) {
		*rereads++
	}
	return r.elapsed()+wait < patience && r.Clock.Sleep(ctx, max(wait, 0)) == nil
}
