package enroll

import (
	"testing"
	"time"
)

func TestHeldBackBy(t *testing.T) {
	lostAfter := func(tries int, since time.Duration) attempt {
		a := attemptThatIs(lost)
		a.Lost = tries - 1
		a.DoneAt = ago(since)
		return a
	}
	backingOff := func(p phase, wait time.Duration) attempt {
		a := attemptThatIs(p)
		a.Problem = retryIn(wait, APIError)
		return a
	}
	// Each row says why the same write, and why a different one to the same thing, may not be sent. No reason means that it may.
	tests := []struct {
		name            string
		attempt         attempt
		same, different Reason
	}{
		{name: "notSent", attempt: attemptThatIs(notSent)},
		{name: "unanswered", attempt: attemptThatIs(unanswered)},
		{name: "unanswered, and backing off", attempt: backingOff(unanswered, time.Second), same: APIError},
		{name: "timedOut", attempt: attemptThatIs(timedOut)},
		{name: "running", attempt: attemptThatIs(running), same: OperationPending, different: OperationPending},
		{name: "readingBack", attempt: attemptThatIs(readingBack), same: OperationPending, different: OperationPending},
		{name: "lost once", attempt: attemptThatIs(lost)},
		{name: "lost twice", attempt: lostAfter(2, 5*time.Minute)},
		{name: "failed", attempt: attemptThatIs(failed), same: SpecRejected},
		{name: "failed, and the wait is over", attempt: backingOff(failed, 0)},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			checkEqual(t, "the same write", reasonOf(heldBackBy(tt.attempt, applyMesh, noon)), tt.same)
			checkEqual(t, "a different write", reasonOf(heldBackBy(tt.attempt, applyManual, noon)), tt.different)
		})
	}
}

func TestRetireAndConfirm(t *testing.T) {
	key := applyMesh.key()
	tests := []struct {
		phase phase
		// couldStillLand says that it is waited for when it is no longer wanted.
		couldStillLand bool
		// outlastsReadBack says that it is kept though a read shows its write.
		outlastsReadBack bool
	}{
		{phase: notSent},
		{phase: unanswered, couldStillLand: true},
		{phase: timedOut},
		{phase: running, couldStillLand: true, outlastsReadBack: true},
		{phase: readingBack, couldStillLand: true},
		{phase: lost},
		{phase: failed},
	}
	for _, tt := range tests {
		start := func() *planner {
			in := story{}.input()
			return newPlanner(&in, ledger{ClusterID: webID, Attempts: map[attemptKey]attempt{key: attemptThatIs(tt.phase)}})
		}
		t.Run(tt.phase.String()+", no longer wanted", func(t *testing.T) {
			p := start()
			p.retire(key)
			checkEqual(t, "kept", p.ledger.hasAttemptAt(ApplySpec), tt.couldStillLand)
			checkEqual(t, "reported as pending", gravest(p.problems).reason == OperationPending, tt.couldStillLand)
		})
		t.Run(tt.phase.String()+", still wanted", func(t *testing.T) {
			p := start()
			p.stillWanted[key] = true
			p.retire(key)
			checkEqual(t, "attempts", p.ledger.attemptKeys(), []attemptKey{key})
			checkEqual(t, "problems", p.problems, nil)
		})
		t.Run(tt.phase.String()+", read back", func(t *testing.T) {
			p := start()
			p.confirm(key)
			checkEqual(t, "kept", p.ledger.hasAttemptAt(ApplySpec), tt.outlastsReadBack)
		})
	}
}
