package enroll

import (
	"testing"
	"time"
)

func TestJournalFailure(t *testing.T) {
	step := Step{Action: Register, Resource: webMember.String()}
	tests := []struct {
		name, message, operation string
		want                     int
	}{
		{"the same refusal is no news", "over quota", "", 1},
		{"another refusal is", "denied", "", 2},
		{"a write that Google accepted always is", "over quota", "op", 2},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			l := ledger{}.clone()
			l.noteSending(step, noon, func() string { return "first" })
			l.journalFailure(step.key(), "over quota")
			l.noteSending(step, noon, func() string { return "second" })
			l.journalEntry(step).Operation = tt.operation
			l.journalFailure(step.key(), tt.message)
			checkEqual(t, "entries", len(l.Journal), tt.want)
		})
	}
}

func TestOnlyRetries(t *testing.T) {
	refused, other := Step{Action: Register, Resource: "a"}, Step{Action: Bind, Resource: "b"}
	l := ledger{Attempts: map[attemptKey]attempt{refused.key(): {Digest: refused.digest(), Problem: &problem{State: Blocked}}}}
	checkEqual(t, "the same step", l.onlyRetries([]Step{refused}), true)
	checkEqual(t, "with a new one", l.onlyRetries([]Step{refused, other}), false)
	checkEqual(t, "a changed step", l.onlyRetries([]Step{{Action: Register, Resource: "c"}}), false)
}

func TestStandingFailure(t *testing.T) {
	step := Step{Action: Register}
	failedAt := func(state State, at time.Time) attempt {
		return attempt{Digest: step.digest(), StartedAt: at, Problem: &problem{State: state, RetryAt: noon}}
	}
	tests := []struct {
		name    string
		attempt attempt
		want    *problem
	}{
		{"never tried", attempt{}, nil},
		{"another write failed", attempt{Digest: "other", Problem: &problem{State: Blocked}}, nil},
		{"blocked, however long ago", failedAt(Blocked, ago(day)), &problem{State: Blocked}},
		{"a passing fault just now", failedAt(Retrying, noon), &problem{State: Retrying, RetryAt: fromNow(passingFailureStands)}},
		{"a passing fault long ago", failedAt(Retrying, ago(passingFailureStands)), nil},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) { checkEqual(t, "failure", standingFailure(tt.attempt, step, noon), tt.want) })
	}
}
