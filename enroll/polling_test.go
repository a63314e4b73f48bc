package enroll

import (
	"testing"
	"time"
)

func TestPollingEnds(t *testing.T) {
	underway := attempt{Operation: &Operation{Name: "op"}}
	refusal := &problem{State: Retrying, Reason: APIError, RetryAt: fromNow(3 * time.Minute)}
	pending := newProblem(OperationPending, "")
	with := func(attempts ...attempt) ledger {
		l := ledger{}.clone()
		for i, a := range attempts {
			l.Attempts[attemptKey(rune('a'+i))] = a
		}
		return l
	}
	tests := []struct {
		name string
		plan Result
		want time.Time
	}{
		{"nothing runs", Result{ledger: with(), problems: []*problem{pending}}, time.Time{}},
		{"only operations", Result{ledger: with(underway, underway), problems: []*problem{pending}}, fromNow(longestPolling)},
		{"a look is due sooner", Result{ledger: with(underway), lookAt: fromNow(time.Minute)}, fromNow(time.Minute)},
		{"a look is due later", Result{ledger: with(underway), lookAt: fromNow(time.Hour)}, fromNow(longestPolling)},
		{"a retry is due", Result{ledger: with(underway, attempt{Problem: refusal}), problems: []*problem{pending, refusal}}, refusal.RetryAt},
		{"another write awaits read-back", Result{ledger: with(underway, attempt{DoneAt: noon})}, time.Time{}},
		{"another write got no answer", Result{ledger: with(underway, attempt{Unanswered: true, StartedAt: noon})}, time.Time{}},
		{"a step is left to send", Result{ledger: with(underway), ready: []Step{{Action: Bind}}}, time.Time{}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			checkEqual(t, "end", pollingEnds(Record{StateSince: noon}, tt.plan, noon, noJitter), tt.want)
		})
	}
}
