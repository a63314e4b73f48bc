package enroll

import (
	"testing"
	"time"
)

func TestTheSameWriteIsMadeThreeTimesAndThenHourly(t *testing.T) {
	afterEdit := applyMesh
	afterEdit.cause = "edited"
	made := func(lastAgo time.Duration, steps ...Step) repeats {
		var r repeats
		for _, step := range steps {
			r = r.made(step, ago(lastAgo))
		}
		return r
	}
	thrice := made(time.Minute, applyMesh, applyMesh, applyMesh)
	lostThrice := attemptThatIs(lost)
	lostThrice.Lost = 2
	lostLongAgo := lostThrice
	lostLongAgo.DoneAt = ago(time.Hour)
	for _, row := range []struct {
		name string
		made repeats
		last attempt
		step Step
		want Reason
	}{
		{name: "a third time", made: made(time.Minute, applyMesh, applyMesh), step: applyMesh},
		{name: "a fourth time", made: thrice, step: applyMesh, want: NotEffective},
		{name: "a fourth time, an hour later", made: made(time.Hour, applyMesh, applyMesh, applyMesh), step: applyMesh},
		{name: "a fifth time, soon after that", made: made(time.Hour, applyMesh, applyMesh, applyMesh).made(applyMesh, noon), step: applyMesh, want: NotEffective},
		{name: "the count starts again after hours without need", made: made(3*time.Hour, applyMesh, applyMesh, applyMesh).made(applyMesh, noon), step: applyMesh},
		{name: "another write", made: thrice, step: applyManual},
		{name: "two writes that take turns", made: made(time.Minute, applyMesh, applyManual, applyMesh, applyManual, applyMesh, applyManual), step: applyMesh, want: NotEffective},
		{name: "the same write after an edit", made: thrice, step: afterEdit},
		{name: "going back from an edit", made: thrice.made(afterEdit, noon), step: applyMesh},
		{name: "one of the three was refused", made: thrice.refused(applyMesh.key(), applyMesh.digest()), step: applyMesh},
		{name: "the third got no answer, and is sent again with its id", made: thrice, last: attemptThatIs(timedOut), step: applyMesh},
		{name: "the third was lost an hour ago", last: lostLongAgo, step: applyMesh},
		{name: "format 1 counted three lost writes", last: lostThrice, step: applyMesh, want: NotEffective},
	} {
		t.Run(row.name, func(t *testing.T) {
			checkEqual(t, "reason", reasonOf(tooOften(row.made.of(row.step, noon), row.last, row.step, noon)), row.want)
		})
	}
}
