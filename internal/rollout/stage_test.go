package rollout

import (
	"slices"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/policy"
)

// stages gives base these stages, with the default waves and soak where they have none.
func stages(all ...policy.Stage) step {
	return save("base", func(p *Policy) {
		p.Settings.Stages = slices.Clone(all)
		for i, stage := range all {
			if stage.Waves == nil {
				p.Settings.Stages[i].Waves = p.Settings.Waves
			}
			if stage.Soak == 0 {
				p.Settings.Stages[i].Soak = p.Settings.Soak
			}
		}
	})
}

var (
	dev        = policy.Stage{Name: "dev"}
	staging    = policy.Stage{Name: "staging"}
	prod       = policy.Stage{Name: "prod"}
	guardedTop = policy.Stage{Name: "prod", Approval: true}
)

// inStages says which of base's stages the clusters are in, from their next reports on.
func inStages(lists map[string]string) step {
	return func(f *fleet) {
		for stage, list := range lists {
			for _, n := range numbers(list) {
				r := f.reports[n]
				r.Stages = Fits{"base": {Stage: stage, Among: StagesDigest(f.policies["base"].Settings.Stages)}}
				f.reports[n] = r
			}
		}
	}
}

func approves(stages ...string) step {
	return steps(setPolicy("base", func(p *Policy) { p.Approved = stages }), wait(time.Second))
}

func defaultDir(value string) Change {
	return Change{Policy: "base", Field: "policyDir", Value: value, FromDefault: true}
}

// showsOf moves on one of the clusters' writes, counted from the first.
func showsOf(list string, write int, progress Progress) step {
	return report(list, func(_ *fleet, _ int, r *Report) { r.Watches[write].Progress = progress })
}

// witnesses has the clusters start to watch under their latest places, which must be for that.
func witnesses(list string) step {
	return report(list, func(f *fleet, n int, r *Report) {
		places := f.gate(n).Places
		p := places[len(places)-1]
		check(f, "the kind of the latest place", p.Kind, Witness)
		r.Watches = append(r.Watches, Watch{Place: p.Number, Key: p.Key, Changes: p.Changes, Progress: Written, Since: f.now})
	})
}

func stageIs(want string) step {
	return func(f *fleet) { check(f, "the stage", f.statuses["base"].Stage, want) }
}

// devThenProd has cluster 4 in dev, and 1 to 3 in prod, so that the order by name alone would be the wrong one.
func devThenProd(last policy.Stage) step {
	return steps(stages(dev, last), inStages(map[string]string{"dev": "4", "prod": "1-3"}))
}

func TestStages(t *testing.T) {
	play(t, map[string]story{
		"each stage has its own waves, and the rest go last": {
			stages(policy.Stage{Name: "dev", Waves: []policy.Wave{{Percent: 100}}}, prod),
			inStages(map[string]string{Rest: "1", "prod": "2-4", "dev": "5-6"}),
			asks("1-6", newDir), mayWrite("5-6"), stageIs("dev"), says("base", "Stage dev, wave 1, 2 of 6 clusters"),
			proves("5"), mayWrite("6"),
			proves("6"), mayWrite("2"), stageIs("prod"), progressIs(1, 3, 6),
			proves("2"), mayWrite("3-4"),
			proves("3-4"), mayWrite("1"), stageIs(Rest),
			turnsHealthy("1"), phaseIs("base", Complete), stageIs(""),
		},
		"a stage's last wave soaks, for its own time": {
			stages(policy.Stage{Name: "dev", Soak: time.Hour}, prod), inStages(map[string]string{"dev": "2", "prod": "1"}),
			asks("1-2", newDir), turnsHealthy("2"), waitsFor("base", ForSoak), looksAgainIn(time.Hour),
			wait(time.Hour), sentFor("2"), mayWrite(nobody),
			shows("2", Proven), mayWrite("1"),
		},
		"it soaks for a later stage that is on hold too": {
			devThenProd(prod), givesBack("1-3", LacksOnHold),
			asks("4", newDir), turnsHealthy("4"), phaseIs("base", Progressing), waitsFor("base", ForSoak),
			asks("1", newDir), mayWrite(nobody),
			shows("4", Proven), mayWrite("1"),
		},
		"a stage in which nothing changes is passed": {
			stages(dev, staging, prod), inStages(map[string]string{"prod": "1-2"}),
			asks("1-2", newDir), mayWrite("1"), stageIs("prod"),
		},
		"but not while the scan may find a cluster of it": {
			devThenProd(prod), setPolicy("base", func(p *Policy) { p.Scanning = true }),
			asks("1-3", newDir), wait(time.Hour), mayWrite(nobody),
			setPolicy("base", func(p *Policy) { p.Scanning = false }), wait(time.Second), mayWrite("1"),
		},
		"nor while its clusters cannot be written": {
			devThenProd(prod), givesBack("4", LacksOnHold),
			asks("1-3", newDir), mayWrite(nobody), waitsFor("base", ForHealth), says("base", "proof from stage dev, where 1 cluster cannot be written or watched"),
			wait(2 * time.Hour), alerts(true),
			asks("4", newDir), proves("4"), mayWrite("1"),
		},
		"a tolerated failure is no proof": {
			devThenProd(prod), maxFailures("base", 5),
			asks("1-4", newDir), fails("4"), mayWrite(nobody), says("base", "no write has stayed healthy"),
			stages(prod), inStages(map[string]string{"prod": "1-3"}), asks("1-3", newDir), mayWrite("1"),
		},
		"deleting the failed cluster ends the halt, and not the stage": {
			devThenProd(prod), asks("1-4", newDir), fails("4"), phaseIs("base", Halted),
			isDeleted("4"), phaseIs("base", Progressing), mayWrite(nobody),
		},
		"nor does deleting it before its verdict, or editing something else": {
			devThenProd(prod), asks("1-4", newDir), writes("4"), isDeleted("4"), mayWrite(nobody),
			edit("base"), mayWrite(nobody), says("base", "no write has stayed healthy"),
		},
		"proof of one change does not let another past": {
			devThenProd(prod), asks("4", newBranch), asks("1", newDir, newBranch),
			writes("4"), givesBack("4", "FeatureConflict"), shows("4", Proven), mayWrite(nobody),
		},
		"a cluster that could not write it stops counting when it no longer needs it": {
			devThenProd(prod), asks("1,4", newDir), givesBack("4", "PermissionDenied"),
			setPolicy("base", func(p *Policy) { p.StageResults.AllPassed = true }), wait(time.Second), mayWrite(nobody),
			report("4", func(_ *fleet, _ int, r *Report) { r.Lacks = nil }), mayWrite("1"),
		},
		"after another policy's write, the cluster is watched through the soak again": {
			devThenProd(prod), asks("1,4", newDir), turnsHealthy("4"),
			asks("4", teamSecret), writes("4"), showsOf("4", 0, Inconclusive), shows("4", Proven), mayWrite(nobody), sentFor("4"),
			witnesses("4"), shows("4", Healthy), waitsFor("base", ForSoak), stageIs("dev"),
			shows("4", Proven), mayWrite("1"),
		},
		"a halt names the stage that failed": {
			devThenProd(prod), asks("1-4", newDir), fails("4"), stageIs("dev"),
		},
		"a write that keeps being refused is a stall": {
			devThenProd(prod), asks("1,4", newDir),
			wait(10 * time.Minute), givesBack("4", "PermissionDenied"), wait(time.Hour), asks("4", newDir),
			givesBack("4", "PermissionDenied"), wait(time.Hour), alerts(true),
		},
		"a later write's proof covers the one that it replaced": {
			devThenProd(prod), asks("1-4", newDir), turnsHealthy("4"),
			edit("base"), asks("4", newBranch), asks("1-3", newDir, newBranch), mayWrite("4"),
			writes("4"), showsOf("4", 0, Inconclusive), shows("4", Proven), mayWrite("1"),
		},
		"a latecomer to an earlier stage goes before the next wave": {
			devThenProd(prod), asks("1-4", newDir), proves("4"), writes("1"),
			inStages(map[string]string{"dev": "5"}), asks("5", newDir), shows("1", Proven), mayWrite("5"),
			proves("5"), mayWrite("2-3"),
		},
		"a stage that has ended stays so for the revision's next rollout": {
			stages(dev, prod), inStages(map[string]string{"dev": "3-4", "prod": "1-2"}), givesBack("3", "Conflict"),
			asks("1,4", newDir), proves("4"), turnsHealthy("1"), phaseIs("base", Complete),
			asks("2", newDir), mayWrite("2"),
		},
		"edited stages are asked about before anyone goes on": {
			pause("base"), asks("1-2", newDir), stages(dev, prod), sentFor("1-2"),
			resume("base"), mayWrite(nobody), sentFor(nobody), says("base", "finding which stage"),
			inStages(map[string]string{"prod": "1"}), asks("1", newDir), mayWrite(nobody),
			wait(askForStagesAgainAfter), sentFor("2"),
			inStages(map[string]string{"dev": "2"}), asks("2", newDir), mayWrite("2"),
		},
		"a place is no use to a cluster that has left its stage": {
			devThenProd(prod), asks("1-4", newDir), mayWrite("4"),
			inStages(map[string]string{"prod": "4"}), mayWrite(nobody),
		},
	})
}

func TestApprovals(t *testing.T) {
	toProd := steps(devThenProd(guardedTop), asks("1-4", newDir), proves("4"))
	play(t, map[string]story{
		"the stage waits, with no alert": {
			toProd, mayWrite(nobody), waitsFor("base", ForApproval), says("base", "Stage prod, 1 of 4 clusters: waiting for approval"),
			wait(72 * time.Hour), alerts(false),
			approves("dev"), mayWrite(nobody),
			approves("prod"), mayWrite("1"),
		},
		"an early approval does not skip a stage": {
			devThenProd(guardedTop), approves("prod"), asks("1-4", newDir), mayWrite("4"),
		},
		"a withdrawal bars the places that were given": {
			toProd, approves("prod"), mayWrite("1"), approves(), mayWrite(nobody),
		},
		"a remedy needs its approval, and skips the earlier stages": {
			toProd, approves("prod"), fails("1"), edit("base"), approves(), asks("1-4", fixedDir),
			mayWrite(nobody), phaseIs("base", Halted), says("base", "is held up: waiting for approval of stage prod"),
			approves("prod"), mayWrite("1"),
			approves(), mayWrite(nobody),
		},
		"a changed fleet default is not what was approved": {
			devThenProd(guardedTop), asks("1-2", defaultDir("v2")), approves("prod"), mayWrite("1"),
			asks("1-2", defaultDir("v3")), mayWrite(nobody), waitsFor("base", ForHealth),
			givesBack("1", ""), asks("1", defaultDir("v3")), waitsFor("base", ForApproval),
		},
		"a write that carries another policy's change waits with it": {
			devThenProd(guardedTop), asks("1", newDir, teamSecret), mayWrite(nobody),
			waitsFor("team", ForPolicy), says("team", "base, which is waiting for approval"),
			wait(3 * time.Hour), noAlertFor("team"),
		},
	})
}

func noAlertFor(id string) step {
	return func(f *fleet) { check(f, "the alert for a stall of "+id, f.statuses[id].Stalled, false) }
}

func TestStageOutcome(t *testing.T) {
	tests := map[string]struct {
		facts stageFacts
		want  stageOutcome
	}{
		"nothing changes":                      {stageFacts{}, stageEnded},
		"a cluster waits":                      {stageFacts{busy: true, proven: true}, stageUnderway},
		"the scan goes on":                     {stageFacts{searching: true, passed: true}, stageUnderway},
		"proof outweighs those left out":       {stageFacts{tried: true, proven: true, lacking: 3, unreadable: 1}, stageEnded},
		"another change's proof does not do":   {stageFacts{tried: true, passed: true}, stageLacksProof},
		"it passed, and does not need this":    {stageFacts{passed: true, lacking: 1}, stageEnded},
		"its failed cluster is gone":           {stageFacts{tried: true}, stageLacksProof},
		"all that might change are held":       {stageFacts{lacking: 1}, stageOutOfReach},
		"one of those left out is only late":   {stageFacts{lacking: 2, delayed: true}, stageDelayed},
		"proof does not wait for a late one":   {stageFacts{tried: true, proven: true, lacking: 1, delayed: true}, stageEnded},
		"its clusters may be in an unread one": {stageFacts{unreadable: 1}, stageUnreadable},
	}
	for name, tt := range tests {
		if got := tt.facts.outcome(); got != tt.want {
			t.Errorf("%s: got %d, want %d", name, got, tt.want)
		}
	}
}

func TestTrialReplaces(t *testing.T) {
	triedUnder := func(place int64) Trial { return Trial{Revision: 2, Cluster: clusterNumber(1), Place: place} }
	proven := Trial{Revision: 2, Proven: true}
	tests := map[string]struct {
		shown, old Trial
		want       bool
	}{
		"proof":                             {proven, triedUnder(5), true},
		"the same proof again":              {proven, proven, false},
		"a latecomer":                       {triedUnder(6), proven, false},
		"the same value, in a new revision": {triedUnder(6), Trial{Revision: 1, Proven: true}, true},
		"the same place":                    {triedUnder(5), triedUnder(5), false},
		"a later place":                     {triedUnder(6), triedUnder(5), true},
		"an earlier place":                  {triedUnder(4), triedUnder(5), false},
		"once the later one was given back": {triedUnder(4), Trial{Cluster: clusterNumber(2), Place: 5, GivenBack: true}, true},
		"or its cluster is gone":            {triedUnder(4), Trial{Place: 5}, true},
	}
	for name, tt := range tests {
		if got := tt.shown.replaces(tt.old); got != tt.want {
			t.Errorf("%s: got %v, want %v", name, got, tt.want)
		}
	}
}
