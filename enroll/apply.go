package enroll

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// pollDelays are the waits between looks at an operation. The last repeats.
var pollDelays = []time.Duration{time.Second, time.Second, 1500 * time.Millisecond, 2 * time.Second, 3 * time.Second}

// overdue reports whether an operation has been followed long enough. After that, read-back alone decides.
func (a *attempt) overdue(now time.Time) bool {
	if a.Step.Action == UpdateContainerd {
		return now.Sub(a.StartedAt) > 24*time.Hour // it drains every node
	}
	return now.Sub(a.StartedAt) > time.Hour
}

// apply starts the steps together. Each is in the record, with its request id, before it is sent:
// a crash or a lost reply then leads to the same request again, which Google does only once.
func (r *run) apply(ctx context.Context, steps []Step) error {
	in := &r.a.Input
	mem := in.recall()
	mem.spend(r.req.Retrigger)
	wasUnsure := make([]bool, len(steps))
	for i, step := range steps {
		wasUnsure[i] = r.intend(mem, step)
	}
	in.Last.Memory = mem.encode()
	intent := in.Last
	if at := slices.IndexFunc(steps, func(s Step) bool { return s.Action == Register }); at >= 0 {
		intent.Membership = &MembershipStatus{Name: steps[at].Resource, Outcome: Pending}
	}
	if err := r.save(ctx, intent); err != nil {
		return err
	}
	defer func() { in.Last.Memory = mem.encode() }()
	for i, step := range steps {
		if !r.leaseHolds() {
			return errLeaseLost
		}
		a := mem.Attempts[step.key()]
		op, err := r.Writer.Start(ctx, step, a.RequestID)
		if err != nil {
			fault := asFault(err)
			a.Unsure = wasUnsure[i] || fault.Kind == Transient
			r.fail(ctx, mem, a, fault)
			continue
		}
		r.log.InfoContext(ctx, step.Summary, "action", step.Action, "resource", step.Resource, "operation", op.Name)
		a.Unsure, a.Operation = false, &op
		mem.note(a, func(entry *Step) { entry.Operation = op.Name })
		r.follow(ctx, mem, a, op)
	}
	return nil
}

// intend notes a step that is about to be sent, and reports whether an earlier try may still land.
func (r *run) intend(mem *memory, step Step) (wasUnsure bool) {
	a := mem.Attempts[step.key()]
	wasUnsure = a != nil && a.Unsure
	if a == nil || a.Digest != step.digest() {
		a = &attempt{Digest: step.digest()}
		mem.Attempts[step.key()] = a
	}
	if a.EarliestAt.IsZero() && (a.Unsure || !a.DoneAt.IsZero()) {
		a.EarliestAt = a.StartedAt
	}
	if !a.DoneAt.IsZero() {
		a.Lost++
	}
	if a.RequestID == "" {
		a.RequestID = r.Random.UUID()
	}
	a.StartedAt, a.DoneAt, a.Unsure, a.Started, a.Problem = r.Clock.Now(), time.Time{}, true, false, nil
	// A summary's second half is why the step was planned, which would read as the cause of a failure.
	what, _, _ := strings.Cut(step.Summary, ": ")
	a.Step = Step{Action: step.Action, Feature: step.Feature, Resource: step.Resource, Summary: what}
	if step.Action == Register {
		mem.Claim = step.Resource
	}
	if step.write != nil {
		a.Same = len(step.Changes) == 0
		mem.feature(step.Feature).remember(*step.write)
	}
	mem.Journal = latest(append(mem.Journal, step.recorded()), mostJournal)
	return wasUnsure
}

// note amends the journal's entry for an attempt, or adds one if that is in the history already.
func (m *memory) note(a *attempt, amend func(*Step)) {
	for i := len(m.Journal) - 1; i >= 0; i-- {
		if entry := &m.Journal[i]; entry.Action == a.Step.Action && entry.Resource == a.Step.Resource {
			amend(entry)
			return
		}
	}
	m.Journal = append(m.Journal, a.Step)
	amend(&m.Journal[len(m.Journal)-1])
}

// follow takes in an operation's latest state.
func (r *run) follow(ctx context.Context, mem *memory, a *attempt, op Operation) {
	if !op.Done {
		return
	}
	// Google replays a finished operation for its request id, so another try needs another.
	a.Operation, a.RequestID = nil, ""
	if op.Failure != nil {
		r.fail(ctx, mem, a, op.Failure)
		return
	}
	a.DoneAt, a.Failures, a.FailingSince = r.Clock.Now(), 0, time.Time{}
}

func (r *run) fail(ctx context.Context, mem *memory, a *attempt, fault *Fault) {
	in, now := &r.a.Input, r.Clock.Now()
	if a.Failures++; a.FailingSince.IsZero() {
		a.FailingSince = now
	}
	failing := now.Sub(a.FailingSince)
	a.Problem = in.explain(fault, "Could not "+a.Step.Summary, a.Step, failing)
	if other := fault.Other; !other.IsZero() && in.Observed.Fleet.Is(other.Fleet) {
		mem.Hint = other.String()
	} else if !other.IsZero() {
		a.Problem = in.otherFleet(other.Fleet)
	}
	a.Problem.Message = clip(a.Problem.Message, longestMessage)
	a.Problem.RetryAt = now.Add(max(r.retryDelay(a, fault, failing), fault.RetryAfter))
	if !a.Unsure {
		a.RequestID = ""
		// A write that certainly failed must not be taken for ours if someone makes the same one.
		if f := mem.Features[a.Step.Feature]; f != nil && a.Step.key() == specKey(a.Step.Feature) && a.Lost == 0 && fault.Kind != Transient {
			if n := len(f.Writes); n > 0 && !f.Writes[n-1].Confirmed {
				f.Writes = f.Writes[:n-1]
			}
		}
	}
	message := clip(feature.Redact(fault.Message), longestValue)
	mem.note(a, func(entry *Step) { entry.Error = message })
	r.log.WarnContext(ctx, "could not "+a.Step.Summary, "action", a.Step.Action, "resource", a.Step.Resource, "error", message)
}

// await polls the operations that are underway until they end or the run's patience does.
func (r *run) await(ctx context.Context) (trouble *problem) {
	in := &r.a.Input
	mem := in.recall()
	defer func() { in.Last.Memory = mem.encode() }()
	running := func() []string {
		return slices.DeleteFunc(slices.Sorted(maps.Keys(mem.Attempts)), func(key string) bool { return mem.Attempts[key].Operation == nil })
	}
	// An operation from an earlier run gets one look, with no wait.
	ours := r.holder != ""
	for look := 0; len(running()) > 0; look++ {
		if delay := pollDelays[min(look, len(pollDelays)-1)]; ours {
			if look > 0 && r.elapsed()+delay > patience || r.Clock.Sleep(ctx, delay) != nil {
				break
			}
		} else if look > 0 {
			break
		}
		for _, key := range running() {
			a := mem.Attempts[key]
			op, err := r.Writer.Poll(ctx, *a.Operation)
			switch {
			case err == nil && op.Done:
				r.follow(ctx, mem, a, op)
			case err != nil && asFault(err).Kind == Missing, a.overdue(r.Clock.Now()):
				r.follow(ctx, mem, a, Operation{Done: true})
			case err != nil && (asFault(err).Kind == Denied || asFault(err).RetryAfter > 0):
				return r.readProblem(err)
			}
		}
	}
	return nil
}
