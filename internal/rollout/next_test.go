package rollout

import (
	"testing"
	"time"
)

func TestPlacesAreGivenTogetherOrNotAtAll(t *testing.T) {
	together := func(r *Report) {
		alsoAsks(meshKey, teamSecret)(r)
		r.Together = true
	}
	play(t, map[string]story{
		"two policies pick the same cluster": {
			asks("1-20", newDir, teamSecret), mayWrite("1"), phaseIs("base", Progressing), phaseIs("team", Progressing),
		},
		"a write waits for each of its changes, and takes no room meanwhile": {
			asks("1", teamSecret), asks("2", newDir, teamSecret), mayWrite("1"),
			waitsFor("base", ForPolicy), says("base", "rollout of team"),
			asks("3", newDir), mayWrite("1,3"),
		},
		"the narrower waves decide": {
			waves("base", 5), asks("1-20", newDir, teamSecret), mayWrite("1"),
		},
		"writes that need each other wait for each other": {
			asks("1", teamSecret), asksWith("2", traits{"2": together}, newDir), mayWrite("1"), mayWriteTo(meshKey, nobody),
			proves("1"), mayWrite("2"), mayWriteTo(meshKey, "2"),
		},
		"other writes to one cluster do not": {
			asks("1", teamSecret), asksWith("2", traits{"2": alsoAsks(meshKey, teamSecret)}, newDir), mayWrite("1-2"), mayWriteTo(meshKey, nobody),
		},
		"one change in two writes counts the cluster once": {
			asksWith("1-20", traits{"1-20": alsoAsks(meshKey, newDir)}, newDir), mayWrite("1"), mayWriteTo(meshKey, "1"), progressIs(1, 1, 20),
		},
		"a place does not cover a change that fell due later": {
			asks("1", newDir), asks("2", teamSecret), asks("1", newDir, teamSecret), mayWrite("2"),
		},
		"a paused policy gives none": {
			pause("base"), asks("1-20", newDir), mayWrite(nobody), sentFor(nobody), phaseIs("base", Paused),
			resume("base"), mayWrite("1"),
		},
		"nor for a write that it shares": {
			pause("team"), asks("1-20", newDir, teamSecret), sentFor(nobody), progressIs(0, 0, 20),
		},
		"a pause stops a place that was already given": {
			asks("1-20", newDir), pause("base"), mayWrite(nobody),
		},
		"once a value is healthy anywhere, every other policy starts at once": {
			asks("1-10", newDir), asks("11-20", teamDir), asks("21-30", Change{Policy: "third", Field: "policyDir", Value: "new"}),
			turnsHealthy("1"), mayWrite("11,21"),
		},
		"a wave that was the last is not once many more clusters join": {
			asks("1-2", newDir), proves("1"), writes("2"), asks("3-100", newDir), mayWrite("3-10"),
		},
		"a wave closes again when its only proof fails": {
			asks("1-2", newDir), proves("1"), givesBack("2", "OnHold"), asks("2-10", newDir), pause("base"), givesBack("2-10", "OnHold"),
			shows("1", Failed), isDeleted("1"), asks("2-10", newDir), resume("base"), mayWrite("2"),
		},
		"two policies with one untried value take turns": {
			asks("1-10", newDir), asks("11-20", teamDir), mayWrite("1"), says("team", "same value"),
			proves("1"), mayWrite("2-11"),
		},
	})
}

func TestNoPlaceWhileAnEditWaitsToGoLive(t *testing.T) {
	alsoUnderTeam := func(r *Report) { r.Policies = []string{"base", "team"} }
	play(t, map[string]story{
		"an edit of the change's own policy": {
			draft("base"), asks("1-20", newDir), mayWrite(nobody), says("base", "edit of base"),
			edit("base"), mayWrite("1"),
		},
		"an edit of another of the cluster's policies": {
			draft("team"), asksWith("1-20", traits{"1-20": alsoUnderTeam}, newDir), mayWrite(nobody), says("base", "edit of team"),
			edit("team"), mayWrite("1"),
		},
		"a cluster that the edited policy does not match goes ahead": {
			draft("team"), asksWith("1-20", traits{"1-4": alsoUnderTeam}, newDir), mayWrite("5"),
		},
	})
}

func TestOrder(t *testing.T) {
	play(t, map[string]story{
		"the order of filing does not matter": {
			asks("7,3,9,2,5", newDir), mayWrite("2"),
		},
		"canaries go first": {
			waves("base", 3), asksWith("1-20", traits{"12,17": canary}, newDir), mayWrite("1,12,17"),
		},
		"more canaries than the wave holds do not widen it": {
			asksWith("1-20", traits{"12-17": canary}, newDir), mayWrite("12"),
		},
		"a canary that cannot be written is no barrier": {
			asksWith("1-20", traits{"12": canary}, newDir), givesBack("12", "OnHold"), mayWrite("1"),
		},
		"failing clusters go last, behind those whose health is pending": {
			waves("base", 1, 2, 3), asksWith("1-3", traits{"1": failing, "2": settling}, newDir), mayWrite("3"),
			proves("3"), mayWrite("2"),
			proves("2"), mayWrite("1"),
		},
		"even a failing canary": {
			asksWith("1-20", traits{"1": canary, "1-2": failing}, newDir), mayWrite("3"),
		},
		"a cluster with an unfinished change is the first to get the next": {
			asks("9", newDir), asks("1-8", newDir), turnsHealthy("9"),
			edit("base"), asks("1-9", fixedDir), mayWrite("9"),
		},
		"the first wave waits for a scan, so that it can choose": {
			edit("base"), scanFinds("11-20", 0, true, newDir), mayWrite(nobody), says("base", Finding),
			scanFinds("1-10", 0, false, newDir), mayWrite("1"),
		},
		"but not for ever": {
			edit("base"), scanFinds("11-20", 0, true, newDir), wait(longestGathering - time.Second), mayWrite(nobody),
			wait(time.Second), mayWrite("11"),
		},
		"a cluster's own word beats an older forecast": {
			givesBack("1", "OnHold"), scanFinds("1-20", time.Minute, false, newDir), mayWrite("2"), notReached(1),
		},
	})
}

func TestOpeningAndClosing(t *testing.T) {
	play(t, map[string]story{
		"a cluster that needs a place starts a rollout, and is sent for at once": {
			asks("5", newDir), phaseIs("base", Progressing), mayWrite("5"), sentFor("5"),
		},
		"a latecomer joins, and waits its turn": {
			asks("5", newDir), asks("1", newDir), mayWrite("5"), progressIs(1, 1, 2),
		},
		"the waves follow the new total": {
			asks("1-20", newDir), proves("1"), mayWrite("2"),
			asks("21-50", newDir), mayWrite("2-5"), progressIs(2, 5, 50),
		},
		"it is open while a cluster is watched": {
			asks("1", newDir), writes("1"), phaseIs("base", Progressing),
			shows("1", Healthy), phaseIs("base", Complete), nothingIsKept,
		},
		"it is open until the scan has finished": {
			edit("base"), scanFinds(nobody, 0, true), phaseIs("base", Progressing),
			scanFinds(nobody, 0, false), phaseIs("base", Complete), worked(false),
		},
		"proof is not kept once it closes": {
			asks("1-3", newDir), proves("1"), proves("2-3"), phaseIs("base", Complete),
			asks("4-50", newDir), mayWrite("4"), progressIs(1, 1, 47),
		},
		"not even while a policy that shared its writes goes on": {
			asks("1", newDir, teamSecret), asks("2-20", teamSecret), proves("1"), phaseIs("base", Complete), phaseIs("team", Progressing),
			asks("31-50", newDir), mayWrite("2,31"),
		},
		"a rollback opens no rollout": {
			rollsBack("1", fixedDir), phaseIs("base", ""), nothingIsKept,
		},
		"but an open one waits for it": {
			asks("1", newDir), rollsBack("2", fixedDir), turnsHealthy("1"), phaseIs("base", Progressing),
			shows("2", Healthy), phaseIs("base", Complete),
		},
	})
}

func TestOnlyProofOpensAWave(t *testing.T) {
	play(t, map[string]story{
		"one, a tenth, and then the rest": {
			asks("1-100", newDir), mayWrite("1"), progressIs(1, 1, 100),
			proves("1"), mayWrite("2-10"), sentFor("2-10"), progressIs(2, 10, 100),
			proves("2-10"), mayWrite("11-100"), progressIs(3, 100, 100),
		},
		"being written is not proof": {
			asks("1-20", newDir), writes("1"), wait(59 * time.Minute), mayWrite(nobody), waitsFor("base", ForHealth),
		},
		"nor is a soak without a read at its end": {
			asks("1-20", newDir), turnsHealthy("1"), waitsFor("base", ForSoak), says("base", "12:10"), looksAgainIn(10 * time.Minute),
			wait(9 * time.Minute), sentFor(nobody),
			wait(time.Minute), sentFor("1"), mayWrite(nobody),
			shows("1", Proven), mayWrite("2"),
		},
		"a write that carries two policies' changes soaks for the longer time": {
			soak("team", time.Hour), asks("1-20", newDir, teamSecret), turnsHealthy("1"), looksAgainIn(time.Hour),
		},
		"every place before it has to end": {
			waves("base", 3), asks("1-20", newDir), proves("1-2"), turnsHealthy("3"), mayWrite(nobody),
			shows("3", Proven), mayWrite("4-20"),
		},
		"one proof among them is enough": {
			waves("base", 3), asks("1-20", newDir), writes("1-3"), shows("1-2", Inconclusive), shows("3", Proven), mayWrite("4-20"),
		},
		"the last wave does not soak": {
			asks("1-5", newDir), proves("1"), turnsHealthy("2-5"), phaseIs("base", Complete), worked(true),
		},
		"proof of one change opens nothing for another": {
			waves("base", 1), asks("1-10", newDir), asks("11-20", newDir, newBranch),
			proves("1"), mayWrite("2-11"),
			proves("11"), mayWrite("2-10,12-20"),
		},
		"nor for a later value of the field": {
			asks("1-10", newDir), proves("1"), edit("base"), givesBack("2-10", ""), asks("1-10", fixedDir), mayWrite("1"),
		},
		"nor for a change that the write turned out not to carry": {
			waves("base", 1), asks("1-10", newDir, newBranch), asks("1", newDir), proves("1"), mayWrite("2"),
		},
		"a value with placeholders is one change": {
			asks("1", filledIn(newDir, "one")), asks("2", filledIn(newDir, "two")), mayWrite("1"),
		},
		"a rollback proves nothing, and takes no room": {
			asks("1-10", fixedDir), rollsBack("20", fixedDir), shows("20", Proven), mayWrite("1"),
			givesBack("1", "OnHold"), mayWrite("2"),
		},
		"after a wave that showed nothing, clusters stand in one at a time": {
			waves("base", 3), asks("1-20", newDir), writes("1-3"), shows("1-3", Inconclusive), mayWrite("4"),
			writes("4"), mayWrite(nobody),
			shows("4", Inconclusive), mayWrite("5"),
			proves("5"), mayWrite("6-20"),
		},
		"an earlier wave's proof does not open the one after next": {
			waves("base", 1, 3), asks("1-20", newDir), proves("1"), writes("2-3"), shows("2-3", Inconclusive), mayWrite("4"),
		},
		"a policy whose settings are missing starts with one cluster": {
			setPolicy("base", func(p *Policy) { p.Settings.Waves = nil }), asks("1-20", newDir), mayWrite("1"),
		},
	})
}

func filledIn(c Change, value string) Change {
	c.Filled = value
	return c
}

func TestGivingBack(t *testing.T) {
	play(t, map[string]story{
		"the place goes to the next cluster at once, and opens nothing": {
			asks("1-20", newDir), givesBack("1", "PermissionDenied"), mayWrite("2"), sentFor("2"), progressIs(1, 1, 19),
		},
		"the cluster asks again when it can be written": {
			asks("1-20", newDir), givesBack("1", "OnHold"), asks("1", newDir), mayWrite("2"), notReached(0),
			proves("2"), mayWrite("1"),
		},
		"clusters that all gave their places back start again from the first wave": {
			asks("1-20", newDir), givesBack("1-20", "ReadOnly"), phaseIs("base", Complete),
			asks("1-20", newDir), mayWrite("1"),
		},
		"a deleted cluster": {
			asks("1-20", newDir), writes("1"), isDeleted("1"), mayWrite("2"), progressIs(1, 1, 19),
		},
		"a cluster of the same name does not inherit the place": {
			asks("1-20", newDir), isRecreated("1"), mayWrite("2"),
		},
		"proof outlasts its cluster": {
			waves("base", 2), asks("1-20", newDir), proves("1"), writes("2"), isDeleted("1"), shows("2", Inconclusive), mayWrite("3-20"),
		},
	})
}

func TestEveryWaitHasADeadline(t *testing.T) {
	silent := func(list string) step { return steps(writes(list), wait(time.Hour)) }
	play(t, map[string]story{
		"a cluster that does not answer is sent for again": {
			asks("1-20", newDir), looksAgainIn(resendAfter), wait(time.Minute), sentFor(nobody), wait(time.Minute), sentFor("1"),
		},
		"its place goes to another only when no run can still be using it": {
			asks("1-20", newDir), wait(placeLife), mayWrite(nobody), wait(runTime), mayWrite("2"), notReached(1), says("base", "not answering"),
		},
		"it holds nothing up, and waits again once it answers": {
			asks("1-2", newDir), wait(placeLife + runTime), turnsHealthy("2"), phaseIs("base", Complete), notReached(1),
			givesBack("1", ""), asks("1", newDir), mayWrite("1"), notReached(0),
		},
		"an hour of silence ends a place without proof": {
			asks("1-100", newDir), writes("1"), looksAgainIn(time.Hour), wait(time.Hour - time.Second), mayWrite(nobody),
			wait(time.Second), mayWrite("2"),
		},
		"so does an hour without the read at the end of the soak": {
			asks("1-100", newDir), turnsHealthy("1"), wait(10 * time.Minute), wait(time.Hour - time.Second), mayWrite(nobody),
			wait(time.Second), mayWrite("2"),
		},
		"a long operation is not silence": {
			asks("1-20", newDir), writes("1"), wait(40 * time.Minute), shows("1", Written), wait(40 * time.Minute), mayWrite(nobody),
		},
		"a failure that shows after the silence still counts": {
			asks("1-20", newDir), silent("1"), shows("1", Failed), phaseIs("base", Halted), mayWrite(nobody),
		},
		"five silent places halt the rollout, until a resume": {
			asks("1-20", newDir), silent("1"), silent("2"), silent("3"), silent("4"), phaseIs("base", Progressing),
			silent("5"), phaseIs("base", Halted), mayWrite(nobody), says("base", "5 were written and then showed nothing"),
			resume("base"), mayWrite("6"),
		},
		"five in one wave halt it in spite of proof": {
			waves("base", 6), asks("1-20", newDir), proves("1"), silent("2-6"), phaseIs("base", Halted), mayWrite(nobody),
		},
	})
}

func TestTheAlertForAStall(t *testing.T) {
	stuck := steps(draft("base"), asks("1-20", newDir))
	play(t, map[string]story{
		"after two hours, and then hourly": {
			stuck, wait(2*time.Hour - time.Second), alerts(false), wait(time.Second), alerts(true),
			wait(time.Minute), alerts(false), wait(59 * time.Minute), alerts(true),
		},
		"a move starts the two hours again": {
			asks("1-20", newDir), writes("1"), wait(time.Hour), writes("2"), wait(time.Hour), alerts(false),
		},
		"an operation that never ends is no move": {
			asks("1-20", newDir), writes("1"),
			wait(50 * time.Minute), shows("1", Written), wait(50 * time.Minute), shows("1", Written), wait(20 * time.Minute), alerts(true),
		},
		"a scan that never ends": {
			edit("base"), scanFinds(nobody, 0, true), wait(2 * time.Hour), alerts(true),
		},
		"not for a soak": {
			soak("base", 5*time.Hour), asks("1-20", newDir), turnsHealthy("1"), wait(4 * time.Hour), alerts(false),
		},
		"not for a pause, whose time does not count afterwards": {
			stuck, pause("base"), wait(5 * time.Hour), alerts(false),
			resume("base"), wait(time.Hour), alerts(false), wait(time.Hour), alerts(true),
		},
	})
}

func TestTheStatusIsTrue(t *testing.T) {
	play(t, map[string]story{
		"Complete counts the clusters that lack the revision, and says why": {
			asks("1-4", newDir), givesBack("2-3", "OnHold"), givesBack("4", "PermissionDenied"), turnsHealthy("1"),
			phaseIs("base", Complete), notReached(3), says("base", "3 clusters have not been reached: 2 OnHold, 1 PermissionDenied."),
		},
		"the count stays true with no rollout open": {
			givesBack("1-2", "OnHold"), notReached(2), phaseIs("base", ""),
			isDeleted("1"), notReached(1), says("base", "1 cluster has"),
		},
		"a cluster that waits is not among them": {
			asks("1-20", newDir), notReached(0),
		},
		"a revision that reached nobody has not worked": {
			asks("1-3", newDir), givesBack("1-3", "ReadOnly"), phaseIs("base", Complete), worked(false),
		},
		"nor has one whose predecessor was healthy": {
			asks("1-3", newDir), turnsHealthy("1"), worked(true), edit("base"), worked(false),
		},
		"the wave is that of the slowest change": {
			asks("1-30", newDir), asks("31-40", newBranch), proves("1"), progressIs(1, 4, 40),
		},
	})
}
