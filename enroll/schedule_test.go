package enroll

import (
	"testing"
	"time"
)

// The waits are those in docs/reliability.md and docs/records.md.
func TestRetryDelay(t *testing.T) {
	tests := []struct {
		name    string
		attempt attempt
		fault   Fault
		reason  Reason
		want    time.Duration
	}{
		{name: "busy, at first", fault: Fault{Kind: Busy}, reason: APIError, want: 3 * time.Second},
		{name: "busy, at most", attempt: attempt{Failures: 1000}, fault: Fault{Kind: Busy}, reason: APIError, want: 90 * time.Second},
		{name: "a server error, at first", fault: Fault{Kind: Transient}, reason: APIError, want: 5 * time.Second},
		{name: "a server error, again", attempt: attempt{Failures: 1}, fault: Fault{Kind: Transient}, reason: APIError, want: 15 * time.Second},
		{name: "a server error, at most", attempt: attempt{Failures: 1000}, fault: Fault{Kind: Transient}, reason: APIError, want: 10 * time.Minute},
		{name: "never before Retry-After", fault: Fault{Kind: Throttled, RetryAfter: time.Hour}, reason: APIError, want: time.Hour},
		{name: "a grant that may still be spreading", fault: Fault{Kind: AgentDenied}, reason: APIError, want: 30 * time.Second},
		{name: "refused settings", attempt: attempt{Step: applyMesh}, fault: Fault{Kind: Rejected}, reason: SpecRejected, want: 6 * time.Hour},
		{name: "a refused request with no settings", attempt: attempt{Step: Step{Action: Register}}, fault: Fault{Kind: Rejected}, reason: SpecRejected, want: 5 * time.Minute},
		{name: "blocked for over a day", attempt: attempt{FailingSince: ago(2 * day)}, fault: Fault{Kind: Denied}, reason: PermissionDenied, want: time.Hour},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			checkEqual(t, "delay", retryDelay(tt.attempt, &tt.fault, problemOf(tt.reason), noon, noJitter), tt.want)
		})
	}
}

func TestNextAttempt(t *testing.T) {
	const never = 0
	tests := []struct {
		name     string
		problems []*problem
		lasted   time.Duration
		attempts int
		lookAt   time.Time
		want     time.Duration
	}{
		{name: "at rest", want: never},
		{name: "at rest, but the plan wants a look", lookAt: fromNow(2 * time.Minute), want: 2 * time.Minute},
		{name: "an operation: by the next tick", problems: problemsOf(OperationPending), want: 30 * time.Second},
		{name: "a new cluster: by the next tick", problems: problemsOf(ClusterNotReady), want: 30 * time.Second},
		{name: "an operation that has run for an hour: as Blocked", problems: problemsOf(OperationPending), lasted: time.Hour, want: 15 * time.Minute},
		{name: "a rollout: only as a safety net", problems: problemsOf(RolloutPending), want: 2 * time.Hour},
		{name: "any other wait: as Blocked", problems: problemsOf(VersionBelowMinimum), want: 5 * time.Minute},
		{name: "a failed read, at first", problems: problemsOf(APIError), attempts: 1, want: 30 * time.Second},
		{name: "a failed read, at most", problems: problemsOf(APIError), attempts: 1000, want: 10 * time.Minute},
		{name: "a failed write: when its wait ends", problems: []*problem{retryIn(3*time.Second, APIError)}, want: 3 * time.Second},
		{name: "Blocked, at first", problems: problemsOf(OtherFleet), want: 5 * time.Minute},
		{name: "Blocked for a day", problems: problemsOf(OtherFleet), lasted: day, want: 15 * time.Minute},
		{name: "Blocked for longer", problems: problemsOf(OtherFleet), lasted: day + time.Minute, want: time.Hour},
		{name: "a blocked write: when its wait ends", problems: []*problem{retryIn(7*time.Minute, PermissionDenied)}, want: 7 * time.Minute},
		{name: "refused settings are looked at before they are sent again", problems: []*problem{retryIn(6*time.Hour, SpecRejected)}, want: 5 * time.Minute},
		{name: "the earliest of several", problems: problemsOf(OtherFleet, OperationPending, FeatureOrder), lookAt: fromNow(time.Minute), want: 30 * time.Second},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			record := Record{ClusterID: webID, State: gravest(tt.problems).state, StateSince: ago(tt.lasted), Attempts: tt.attempts}
			var want time.Time
			if tt.want != never {
				want = fromNow(tt.want)
			}
			checkEqual(t, "next attempt", nextAttempt(record, tt.problems, tt.lookAt, noon, noJitter), want)
		})
	}
	t.Run("a name that never led to a cluster is given up after a day", func(t *testing.T) {
		record := Record{State: Blocked, StateSince: ago(day + time.Minute)}
		checkEqual(t, "next attempt", nextAttempt(record, problemsOf(PermissionDenied), time.Time{}, noon, noJitter), time.Time{})
	})
}

func TestJitterTakesOffUpToAThird(t *testing.T) {
	for draw, want := range map[float64]time.Duration{0: time.Minute, 0.5: 50 * time.Second, 1: 40 * time.Second} {
		if got := jitter(func() float64 { return draw }).around(time.Minute); got != want {
			t.Errorf("a minute with a draw of %v is %s, want %s", draw, got, want)
		}
	}
}

func TestWaitWithinRun(t *testing.T) {
	readBack := underway(attemptThatIs(readingBack), noon)
	tests := []struct {
		name     string
		problems []*problem
		rereads  int
		want     time.Duration
	}{
		{name: "nothing that waiting would help", problems: []*problem{retryIn(time.Second, PermissionDenied)}, want: runBudget},
		{name: "a retry", problems: []*problem{retryIn(5*time.Second, APIError)}, want: 5 * time.Second},
		{name: "a first read-back, before the retry", problems: []*problem{readBack, retryIn(5*time.Second, APIError)}, want: time.Second},
		{name: "a third read-back", problems: []*problem{readBack}, rereads: 2, want: 4 * time.Second},
		{name: "a fourth is left to the tick", problems: []*problem{readBack}, rereads: 3, want: runBudget},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) { checkEqual(t, "wait", waitWithinRun(tt.problems, tt.rereads, noon), tt.want) })
	}
}

func TestFollowingOperations(t *testing.T) {
	planned, soon := noon.Add(15*time.Minute), noon.Add(30*time.Second)
	tests := []struct {
		name, creator string
		wasEnrolled   bool
		write         phase
		want          time.Time
	}{
		{name: "a new cluster's operation", creator: "ci@acme.example", write: running, want: noon.Add(time.Second)},
		{name: "one that a sweep found", write: running, want: soon},
		{name: "one that has been enrolled", creator: "ci@acme.example", wasEnrolled: true, write: running, want: soon},
		{name: "a read-back that lags", creator: "ci@acme.example", write: readingBack, want: planned},
	}
	for _, tt := range tests {
		record := Record{Creator: tt.creator, Reason: OperationPending, NextAttemptAt: planned}
		l := ledger{WasEnrolled: tt.wasEnrolled, Attempts: map[attemptKey]attempt{"Register": attemptThatIs(tt.write)}}
		checkEqual(t, tt.name, followingOperations(record, l, noon), tt.want)
	}
}
