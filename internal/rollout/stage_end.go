package rollout

import (
	"maps"
	"slices"
)

// StageResults says in which of a policy's stages the live revision is known to be in place. A cluster
// there that cannot be written then holds no later stage up, unless it was being tried with the change.
type StageResults struct {
	// Passed names the stages in which some cluster has all of the revision: with proof, or without any write.
	Passed []string `json:"passed,omitempty"`
	// AllPassed says that the revision has reached every cluster, or was completed before the policy had stages.
	AllPassed bool `json:"allPassed,omitempty"`
}

func withName(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return slices.Sorted(slices.Values(append(slices.Clone(names), name)))
}

// stageFacts is what decides whether a stage has ended, for a later cluster that waits for one change.
type stageFacts struct {
	// busy says that a cluster of the stage waits or is watched, and searching that a scan may yet find one.
	busy, searching bool
	// tried says that the stage has had a place for the change, and proven that it has proof of it.
	tried, proven bool
	// passed is from the StageResults.
	passed bool
	// lacking counts its clusters that lack the revision and cannot be written, and unreadable the projects that may hide some.
	lacking, unreadable int
	// delayed says that one of those that lack it will ask for it without anybody's help.
	delayed bool
}

// stageOutcome says whether a stage has ended, or why not.
type stageOutcome int

const (
	stageEnded stageOutcome = iota
	stageUnderway
	stageDelayed
	stageLacksProof
	stageOutOfReach
	stageUnreadable
)

// endsByItself reports whether a stage that has not ended needs nobody to act.
func (o stageOutcome) endsByItself() bool { return o == stageUnderway || o == stageDelayed }

// outcome is the rule that a stage ends only on proof, unless none of its clusters changes.
func (f stageFacts) outcome() stageOutcome {
	switch {
	case f.busy || f.searching:
		return stageUnderway
	case f.proven:
		return stageEnded
	case f.passed && !f.tried:
		return stageEnded
	case f.delayed:
		return stageDelayed
	case f.lacking > 0:
		return stageOutOfReach
	case f.tried:
		return stageLacksProof
	case f.unreadable > 0:
		return stageUnreadable
	default:
		return stageEnded
	}
}

// stageBook holds how every stage stands. Giving a place changes nothing in it that a later stage goes by.
type stageBook struct {
	*turn
	busy, hasDelayed map[stageID]bool
	// held counts the clusters that are on hold, whether or not they lack the revision.
	lacking, held map[stageID]int
	trials        map[trialID]Trial
}

func (t *turn) newStageBook(waiting []waitingWrite) stageBook {
	b := stageBook{turn: t, busy: map[stageID]bool{}, hasDelayed: t.delayedStages(), lacking: t.lackingByStage(), held: map[stageID]int{}, trials: map[trialID]Trial{}}
	for _, w := range waiting {
		for _, c := range w.changes() {
			stage, _ := t.reportedIn(w.Report, c.Policy)
			b.busy[stage] = b.busy[stage] || !w.Report.New
		}
	}
	for _, p := range t.Places {
		for _, c := range p.Changes {
			if p.canProve() && !p.Progress.ended() {
				b.busy[t.placedIn(p, c.Policy)] = true
			}
		}
	}
	for _, filed := range t.Reports {
		for id := range filed.Report.Stages {
			if stage, _ := t.reportedIn(filed.Report, id); filed.Report.Held || filed.Report.Lacks[id] == LacksOnHold {
				b.held[stage]++
			}
		}
	}
	for _, trial := range t.Trials {
		b.trials[trial.id()] = trial
	}
	return b
}

// possibleStages returns the stage of a policy that a cluster reports, or every stage if that is not known.
func (t *turn) possibleStages(r Report, policyID string) []stageID {
	stage, known := t.reportedIn(r, policyID)
	stages := []stageID{stage}
	for !known && stage.number < len(t.settings(policyID).Stages) {
		stage.number++
		stages = append(stages, stage)
	}
	return stages
}

// lackingByStage counts the clusters that lack a revision and are not waiting for it.
func (t *turn) lackingByStage() map[stageID]int {
	lacking := map[stageID]int{}
	for _, filed := range t.Reports {
		for id := range filed.Report.Lacks {
			for _, stage := range t.possibleStages(filed.Report, id) {
				lacking[stage]++
			}
		}
	}
	for _, p := range t.Places {
		for _, id := range p.Changes.Policies() {
			unanswered := p.Progress == Lapsed || p.Progress == Silent
			if unanswered && t.Reports[p.Cluster.Record].Report.Lacks[id] == "" {
				lacking[t.placedIn(p, id)]++
			}
		}
	}
	return lacking
}

// delayedStages returns the stages that have a cluster which is yet to ask for its changes.
func (t *turn) delayedStages() map[stageID]bool {
	delayed := map[stageID]bool{}
	for _, filed := range t.Reports {
		for _, id := range filed.Report.Delayed {
			for _, stage := range t.possibleStages(filed.Report, id) {
				delayed[stage] = true
			}
		}
	}
	return delayed
}

// firstUnended returns the first stage before one that has not ended for a change, if there is any.
func (b stageBook) firstUnended(c Change, own stageID) (stageID, stageFacts, bool) {
	if before := (stageID{policy: c.Policy, number: noStage}); b.busy[before] {
		return before, stageFacts{busy: true}, true
	}
	for number := range own.number {
		earlier := stageID{policy: c.Policy, number: number}
		if facts := b.facts(c, earlier); facts.outcome() != stageEnded {
			return earlier, facts, true
		}
	}
	return stageID{}, stageFacts{}, false
}

func (b stageBook) facts(c Change, stage stageID) stageFacts {
	name, results := b.stage(stage).Name, b.stageResults[c.Policy]
	trial, tried := b.trials[trialID{stage: name, change: c.id()}]
	facts := stageFacts{
		busy:       b.busy[stage],
		searching:  b.isSearching(c.Policy),
		tried:      tried && (!trial.GivenBack || b.Reports[trial.Cluster.Record].Report.Lacks[c.Policy] != ""),
		proven:     trial.Proven,
		passed:     results.AllPassed || slices.Contains(results.Passed, name),
		lacking:    b.lacking[stage],
		delayed:    b.hasDelayed[stage],
		unreadable: b.policies[c.Policy].Unreadable,
	}
	if c.FromDefault && b.held[stage] > 0 {
		// A default changes under the same revision, so having that says nothing for a cluster on hold.
		facts.passed = false
		facts.lacking = max(facts.lacking, b.held[stage])
	}
	return facts
}

// isSearching reports whether a scan may yet find clusters that a policy changes.
func (t *turn) isSearching(policyID string) bool {
	return t.policies[policyID].Scanning || t.now.Before(t.Rollouts[policyID].GatherUntil)
}

// noteUnchanged passes each stage in which a scan has found a cluster that has all of the revision as it is.
// Other clusters of the stage may still need a write, and then it takes their proof too.
func (t *turn) noteUnchanged(found []Unchanged) {
	for _, u := range found {
		if u.Revision == t.policies[u.Policy].Revision && u.Fit.Among == t.stagesDigests[u.Policy] {
			t.pass(u.Policy, u.Fit.Stage)
		}
	}
}

func (t *turn) pass(policyID, stage string) {
	results := t.stageResults[policyID]
	results.Passed = withName(results.Passed, stage)
	t.stageResults[policyID] = results
}

// noteStageResults passes each stage in which a cluster has proof, and has nothing else of the revision left to get.
func (t *turn) noteStageResults() {
	for _, id := range slices.Sorted(maps.Keys(t.Rollouts)) {
		places := t.stagedPlaces(id)
		unproven := map[Cluster]bool{}
		for _, p := range places {
			unproven[p.Cluster] = unproven[p.Cluster] || p.Progress != Proven
		}
		for _, p := range places {
			report := t.Reports[p.Cluster.Record].Report
			if !unproven[p.Cluster] && !report.AsksOf(id) && report.Lacks[id] == "" {
				t.pass(id, p.Stages[id].Stage)
			}
		}
	}
}

// stagedPlaces returns the places that were given for a policy's live revision, in the stages that it now has.
func (t *turn) stagedPlaces(policyID string) []Place {
	if len(t.settings(policyID).Stages) == 0 {
		return nil
	}
	var places []Place
	for _, p := range t.Places {
		isCurrent := p.countsInWaves() && p.Changes.concern(policyID) && !p.GivenAt.Before(t.Rollouts[policyID].StartedAt)
		if isCurrent && t.placedIn(p, policyID).number != noStage {
			places = append(places, p)
		}
	}
	return places
}
