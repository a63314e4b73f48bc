package enroll

import (
	"context"
	"time"
)

// While a cluster only waits for Google's operations, the tick's runs poll those and read nothing else.

// longestPolling is how long that may go on before the cluster is observed all the same.
const longestPolling = 10 * time.Minute

// pollingEnds returns until when polling will do for the record that a run ends with, or zero if it will not.
func pollingEnds(record Record, plan Result, now time.Time, j jitter) time.Time {
	if len(plan.ready) > 0 || !plan.ledger.awaitsOnlyOperations(now) {
		return time.Time{}
	}
	end := now.Add(longestPolling)
	if !plan.lookAt.IsZero() {
		end = earlierOf(end, plan.lookAt)
	}
	for _, p := range plan.problems {
		if p.Reason != OperationPending {
			end = earlierOf(end, p.nextLook(record, now, j))
		}
	}
	return end
}

// awaitsOnlyOperations reports whether an operation is running, and no write waits for a read to show what came of it.
func (l ledger) awaitsOnlyOperations(now time.Time) bool {
	anyRunning := false
	for _, a := range l.Attempts {
		switch a.phase(now) {
		case running:
			anyRunning = true
		case failed:
			// Its problem says when to try again.
		default:
			return false
		}
	}
	return anyRunning
}

// routine reports whether the run is only the tick's look at a cluster, which nobody has disturbed since the last run ended.
func (r *run) routine() bool {
	undisturbed := r.before.Lease == nil && r.before.Queued == nil && !r.assessment.Input.onHold()
	return r.req.IfDue && r.req.Trigger == "" && r.writes == writesOn && undisturbed
}

// stillWaiting polls the operations, if nothing else is due, and reports whether they are all running still.
func (r *run) stillWaiting(ctx context.Context) bool {
	if !r.routine() || !r.Clock.Now().Before(r.ledger.PollUntil) {
		return false
	}
	keys := r.runningOperations()
	for _, key := range keys {
		a := r.ledger.Attempts[key]
		op, err := r.Writer.Poll(ctx, *a.Operation)
		if err != nil || op.Done || a.overdue(r.Clock.Now()) {
			// What that means depends on the cluster, which has not been read yet.
			r.unhandled = map[attemptKey]pollAnswer{key: {op: op, err: err}}
			return false
		}
		r.slow.noteRunning(a, r.Clock.Now())
	}
	return len(keys) > 0
}

// pollAnswer is what came of one poll.
type pollAnswer struct {
	op  Operation
	err error
}

// poll asks about an attempt's operation, unless stillWaiting has left an answer.
func (r *run) poll(ctx context.Context, key attemptKey) (Operation, error) {
	if answer, left := r.unhandled[key]; left {
		delete(r.unhandled, key)
		return answer.op, answer.err
	}
	return r.Writer.Poll(ctx, *r.ledger.Attempts[key].Operation)
}

// postpone ends a run that only polled. The record stays as it is, but for its next attempt.
func (r *run) postpone(ctx context.Context) error {
	record := r.before
	next := newProblem(OperationPending, "").nextLook(record, r.Clock.Now(), r.Random.Float64)
	record.NextAttemptAt = earlierOf(next, r.ledger.PollUntil)
	record.NextAttemptAt = followingOperations(record, r.ledger, r.Clock.Now())
	return r.file.save(ctx, record, nil)
}
