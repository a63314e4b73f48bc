package faults

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/internal/sandbox/googleapis"
	"github.com/fleet-enroller/enroller/internal/scenario"
)

// mostWrites is how often the function may write one feature of one member while nobody does anything,
// before the one more that each hour allows: a restoring write, and three of the change that is due.
const mostWrites = 4

// timesOfActs returns when each step was taken that did more than let time pass.
func (h *history) timesOfActs() []time.Time {
	var times []time.Time
	for i, step := range h.Steps {
		step.Then = nil
		if !reflect.DeepEqual(step, scenario.Step{}) {
			times = append(times, h.situations[i].at)
		}
	}
	return times
}

// checkWriteBound counts the function's writes in the sandbox's log, for each member and feature, from each act to the next.
func checkWriteBound(changes []googleapis.SpecChange, acts []time.Time) (wrong []string) {
	type stretch struct {
		member, feature string
		actsBefore      int
	}
	written := map[stretch][]time.Time{}
	for _, change := range changes {
		if change.By != googleapis.ByFunction {
			continue
		}
		actsBefore, _ := slices.BinarySearchFunc(acts, change.Time, time.Time.Compare)
		in := stretch{member: change.UniqueID, feature: change.Feature, actsBefore: actsBefore}
		written[in] = append(written[in], change.Time)
		hours := int(change.Time.Sub(written[in][0]).Hours())
		if count := len(written[in]); count == mostWrites+hours+1 {
			wrong = append(wrong, fmt.Sprintf("%s write %d of %s to %s, with no act in between", change.Time.Format(time.TimeOnly), count, change.Feature, change.Membership))
		}
	}
	return wrong
}

func TestTheBoundOnWrites(t *testing.T) {
	start := time.Date(2026, time.January, 5, 9, 0, 0, 0, time.UTC)
	for _, row := range []struct {
		name         string
		writes, acts []time.Duration
		breached     bool
	}{
		{name: "four, and then hourly", writes: []time.Duration{0, 1, 2, 3, 63, 123}},
		{name: "five in a row", writes: []time.Duration{0, 1, 2, 3, 4}, breached: true},
		{name: "five, with an edit among them", writes: []time.Duration{0, 1, 2, 4, 5}, acts: []time.Duration{3}},
	} {
		var changes []googleapis.SpecChange
		for _, minutes := range row.writes {
			changes = append(changes, googleapis.SpecChange{Time: start.Add(minutes * time.Minute), By: googleapis.ByFunction})
		}
		var acts []time.Time
		for _, minutes := range row.acts {
			acts = append(acts, start.Add(minutes*time.Minute))
		}
		if wrong := checkWriteBound(changes, acts); (len(wrong) > 0) != row.breached {
			t.Errorf("%s: %v", row.name, wrong)
		}
	}
}
