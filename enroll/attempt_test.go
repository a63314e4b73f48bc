package enroll

import (
	"testing"
	"time"
)

func TestPhase(t *testing.T) {
	tests := []struct {
		name    string
		attempt attempt
		want    phase
	}{
		{name: "there is no attempt", want: notSent},
		{name: "no answer for just under three minutes", attempt: attempt{Unanswered: true, StartedAt: ago(179 * time.Second)}, want: unanswered},
		{name: "no answer for three minutes", attempt: attempt{Unanswered: true, StartedAt: ago(3 * time.Minute)}, want: timedOut},
		{name: "a fault after which the request may have arrived", attempt: attempt{Unanswered: true, StartedAt: noon, Problem: problemOf(APIError)}, want: unanswered},
		{name: "an operation, however old", attempt: attempt{Operation: &someOperation, StartedAt: ago(day)}, want: running},
		{name: "done for just under 90 seconds", attempt: attempt{DoneAt: ago(89 * time.Second)}, want: readingBack},
		{name: "done for 90 seconds", attempt: attempt{DoneAt: ago(90 * time.Second)}, want: lost},
		{name: "refused", attempt: attempt{Problem: problemOf(SpecRejected)}, want: failed},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) { checkEqual(t, "phase", tt.attempt.phase(noon), tt.want) })
	}
}

func TestTransitions(t *testing.T) {
	send := func(a attempt) attempt { return a.sending(applyMesh, noon, newRequestID) }
	sendAnother := func(a attempt) attempt { return a.sending(applyManual, noon, newRequestID) }
	accept := func(a attempt) attempt { return a.accepted(someOperation) }
	finish := func(a attempt) attempt { return a.finished(noon) }
	refuse := func(a attempt) attempt { return a.rebuffed(problemOf(SpecRejected), false, noon) }
	loseReply := func(a attempt) attempt { return a.rebuffed(problemOf(APIError), true, noon) }
	seeUpdating := func(a attempt) attempt { return a.seenInCluster(true) }
	seeIdle := func(a attempt) attempt { return a.seenInCluster(false) }
	type events []func(attempt) attempt

	tests := []struct {
		name   string
		from   phase
		events events

		want           phase
		requestID      string
		failures, lost int
	}{
		{name: "a first try", from: notSent, events: events{send}, want: unanswered, requestID: "new-id"},
		{name: "with no answer, the same request is sent again", from: unanswered, events: events{send}, want: unanswered, requestID: "first-id"},
		{name: "and so it is much later", from: timedOut, events: events{send}, want: unanswered, requestID: "first-id"},
		{name: "a lost write is counted, and made with a new id", from: lost, events: events{send}, want: unanswered, requestID: "new-id", lost: 1},
		{name: "a failed write is made with a new id", from: failed, events: events{send}, want: unanswered, requestID: "new-id", failures: 1},
		{name: "another write does not take over the request id", from: unanswered, events: events{sendAnother}, want: unanswered, requestID: "new-id"},
		{name: "another write does not take over the failures", from: failed, events: events{sendAnother}, want: unanswered, requestID: "new-id"},
		{name: "another write does not take over the losses", from: lost, events: events{sendAnother}, want: unanswered, requestID: "new-id"},
		{name: "Google accepts it", from: unanswered, events: events{accept}, want: running, requestID: "first-id"},
		{name: "Google refuses it", from: unanswered, events: events{refuse}, want: failed, failures: 1},
		{name: "the reply is lost", from: unanswered, events: events{loseReply}, want: unanswered, requestID: "first-id", failures: 1},
		{name: "the operation ends well", from: running, events: events{finish}, want: readingBack},
		{name: "the operation fails", from: running, events: events{refuse}, want: failed, failures: 1},
		{name: "failures add up", from: failed, events: events{send, refuse}, want: failed, failures: 2},
		{name: "a success ends the count of failures", from: failed, events: events{send, accept, finish}, want: readingBack},
		{name: "an idle cluster says nothing", from: timedOut, events: events{seeIdle}, want: timedOut, requestID: "first-id"},
		{name: "nor does an update that has not ended", from: timedOut, events: events{seeUpdating}, want: timedOut, requestID: "first-id"},
		{name: "an update that starts and ends shows that GKE took it", from: timedOut, events: events{seeUpdating, seeIdle}, want: lost, requestID: "first-id"},
		{name: "an update after a refusal is someone else's", from: failed, events: events{seeUpdating, seeIdle}, want: failed, failures: 1},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			a := attemptThatIs(tt.from)
			checkEqual(t, "phase at the start", a.phase(noon), tt.from)
			for _, event := range tt.events {
				a = event(a)
			}
			checkEqual(t, "phase", a.phase(noon), tt.want)
			checkEqual(t, "request id", a.RequestID, tt.requestID)
			checkEqual(t, "failures", a.Failures, tt.failures)
			checkEqual(t, "lost", a.Lost, tt.lost)
		})
	}
}

func TestLandedAt(t *testing.T) {
	resent := func(from phase) attempt { return attemptThatIs(from).sending(applyMesh, noon, newRequestID) }
	tests := []struct {
		name    string
		attempt attempt
		want    time.Time
	}{
		{name: "with no answer, when it was sent", attempt: attempt{StartedAt: noon, Unanswered: true}, want: noon},
		{name: "when a quick operation ended", attempt: attempt{StartedAt: noon, DoneAt: fromNow(2 * time.Second)}, want: fromNow(2 * time.Second)},
		{name: "half a run after a slow one began", attempt: attempt{StartedAt: noon, DoneAt: fromNow(time.Hour)}, want: fromNow(runBudget / 2)},
		{name: "an earlier try with no answer may be the one that landed", attempt: resent(timedOut), want: attemptThatIs(timedOut).StartedAt},
		{name: "and so may one that seemed lost", attempt: resent(lost), want: attemptThatIs(lost).StartedAt},
		{name: "but not one that was refused", attempt: resent(failed), want: noon},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) { checkEqual(t, "landedAt", tt.attempt.landedAt(), tt.want) })
	}
}

func TestOverdue(t *testing.T) {
	tests := []struct {
		action  Action
		running time.Duration
		want    bool
	}{
		{action: ApplySpec, running: 59 * time.Minute, want: false},
		{action: ApplySpec, running: 61 * time.Minute, want: true},
		{action: UpdateContainerd, running: 23 * time.Hour, want: false},
		{action: UpdateContainerd, running: 25 * time.Hour, want: true},
	}
	for _, tt := range tests {
		a := attempt{Step: Step{Action: tt.action}, StartedAt: ago(tt.running)}
		if got := a.overdue(noon); got != tt.want {
			t.Errorf("%s after %s: overdue = %t, want %t", tt.action, tt.running, got, tt.want)
		}
	}
}

func TestFailingForCountsFromTheFirstFailure(t *testing.T) {
	a := attemptThatIs(unanswered)
	checkEqual(t, "before any failure", a.failingFor(noon), 0)
	a = a.rebuffed(problemOf(APIError), true, ago(5*time.Minute))
	a = a.rebuffed(problemOf(APIError), true, ago(time.Minute))
	checkEqual(t, "after two", a.failingFor(noon), 5*time.Minute)
	checkEqual(t, "after a success", a.finished(noon).failingFor(noon), 0)
}

func TestWithoutBackoff(t *testing.T) {
	tests := []struct {
		name    string
		reason  Reason
		retryAt time.Time
	}{
		{name: "the wait after a refusal ends", reason: SpecRejected},
		{name: "the wait after Google's own trouble stays", reason: APIError, retryAt: fromNow(time.Minute)},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			a := attempt{Problem: retryIn(time.Minute, tt.reason)}
			checkEqual(t, "RetryAt", a.withoutBackoff().Problem.RetryAt, tt.retryAt)
			checkEqual(t, "the old value's RetryAt", a.Problem.RetryAt, fromNow(time.Minute))
		})
	}
}
