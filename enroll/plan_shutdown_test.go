package enroll

import (
	"testing"
	"time"
)

func shutDownFor(d time.Duration) edit {
	return func(in *Input) {
		in.Observed.Project.ShutDown = true
		in.Observed.Project.ShutDownAt = in.Now.Add(-d)
		in.Observed.Cluster = nil
	}
}

func TestAProjectThatIsShutDown(t *testing.T) {
	noTimeGiven := func(in *Input) { in.Observed.Project.ShutDownAt = time.Time{} }
	deletion := []Action{DeleteMembership}
	tests := []struct {
		name   string
		story  story
		steps  []Action
		state  State
		lookIn time.Duration
	}{
		{name: "just now", story: story{registeredByUs, recorded, shutDownFor(0)}, state: Skipped, lookIn: restoreRecheck},
		{name: "for nearly a day", story: story{registeredByUs, recorded, shutDownFor(day - time.Second)}, state: Skipped, lookIn: time.Second},
		{name: "for a day", story: story{registeredByUs, recorded, shutDownFor(day)}, steps: deletion, state: Removed},
		{name: "the membership is someone else's", story: story{recorded, shutDownFor(day)}, state: Removed},
		{name: "Google does not say since when", story: story{registeredByUs, recorded, shutDownFor(day), noTimeGiven}, state: Skipped, lookIn: restoreRecheck},
		{name: "on hold", story: story{registeredByUs, recorded, shutDownFor(day), heldFor(time.Hour)}, state: Skipped, lookIn: holdRecheck},
		{name: "the cluster was deleted before", story: story{registeredByUs, recorded, clusterGone, recorded, shutDownFor(0)}, steps: deletion, state: Removed},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			result := purePlan(t, test.story.input())
			checkEqual(t, "steps", actionsOf(result.Steps), test.steps)
			checkEqual(t, "state", result.Record.State, test.state)
			var lookAt time.Time
			if test.lookIn > 0 {
				lookAt = fromNow(test.lookIn)
			}
			checkEqual(t, "the next look", result.lookAt, lookAt)
		})
	}
}
