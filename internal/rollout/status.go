package rollout

import (
	"maps"
	"slices"
	"time"
)

// Phase says how a rollout stands. The values are those that a policy's status shows.
type Phase string

// The phases.
const (
	Progressing Phase = "Progressing"
	Paused      Phase = "Paused"
	Halted      Phase = "Halted"
	Complete    Phase = "Complete"
)

// WaitingFor says what a rollout that is progressing waits for, or what keeps back the fix for one that is halted.
type WaitingFor string

// The things that a rollout waits for.
const (
	ForHealth   WaitingFor = "Health" // written clusters to be read back and healthy, or an earlier stage to have any that is
	ForSoak     WaitingFor = "Soak"
	ForApproval WaitingFor = "Approval"
	ForWindow   WaitingFor = "Window"
	ForPolicy   WaitingFor = "Policy" // the scan, an edit to go live, or another policy's rollout
)

// HaltCause says what kind of halt it is. The values are those that a policy's status shows.
type HaltCause string

// The causes of a halt.
const (
	OwnFailure  HaltCause = "Failure"
	BarredValue HaltCause = "BarredValue" // it wants a value that failed under another policy
	SharedWrite HaltCause = "SharedWrite" // its changes go in the same write as a halted policy's
	Silence     HaltCause = "Silence"     // too many written clusters have shown nothing
)

// Status is one policy's rollout as people see it.
type Status struct {
	// Idle says that the policy had no open rollout, so only Unreached, Delayed, Failures and StageResults are set.
	Idle  bool
	Phase Phase
	// Message says where it stands, without what Unreached says.
	Message    string
	WaitingFor WaitingFor
	// Stage is the first in which a cluster waits or is watched. It is empty for a policy without stages.
	Stage string
	// ToApprove names the stage whose approval is all that keeps a write back, if there is one.
	ToApprove string
	// Begun names the stages in which a place has been given.
	Begun        []string
	StageResults StageResults
	// Renewed says that it has taken on a change which its approvals were not given for, and so needs another number.
	Renewed bool
	// Unapproved says that it has closed without reaching a stage that takes an approval.
	Unapproved bool
	// Of the Total clusters that change, Reached have had a place. Wave waves have been opened in the Stage.
	Wave, Reached, Total int
	Failures             []Failure
	// HaltCause and Restoring are set while it is halted.
	HaltCause HaltCause
	Restoring RestoreCount
	// Unreached counts, by reason, the clusters that lack the revision and are not waiting for it.
	Unreached map[string]int
	// Delayed counts those of them that need nobody to act.
	Delayed int
	// Worked says that some cluster has been healthy with a change of the live revision.
	Worked bool
	// Stuck says that it is progressing, and will get no further until a person acts, other than by approving one of its own stages.
	Stuck bool
	// Rejudging says that it is halted, and that the failed clusters have yet to show what a save or a resume has changed.
	Rejudging bool
	// Stalled says that the alert for a rollout that does not move is due.
	Stalled bool
	// NextAt is when to look again if no cluster reports, or zero.
	NextAt time.Time
}

// standing is where one policy's clusters stand.
type standing struct {
	// waiting holds the writes of existing clusters that wait for one of its changes.
	waiting []waitingWrite
	// places holds its places, and current those of them that were given for the live revision.
	places, current []Place
	// unsettled counts the clusters that have a place and await a verdict.
	unsettled int
	// haltedWith and pausedWith name the other policies that hold up all that is left, if any do.
	haltedWith, pausedWith []string
	// soakEnd is when the last soak that anyone waits for ends, or zero. soaksForLaterStage says that a later stage does.
	soakEnd            time.Time
	soaksForLaterStage bool
	// stage is the one whose failure has halted it, or the first in which a cluster waits or is watched, or else the last that has had a place.
	stage stageID
	// obstacle is what the rollout has to get past next, if its rollout block or another's is in the way.
	obstacle *obstacle
	// followsAnother says that it waits for another rollout, which raises its own alert if it does not move.
	followsAnother bool
	// deadlocked says that the other waits for it in turn.
	deadlocked bool
}

// heldUpBy returns the other policies in one phase whose changes go in the same writes as this one's,
// if that leaves it nothing to do.
func (s standing) heldUpBy(id string, phases map[string]Phase, phase Phase) []string {
	others := map[string]bool{}
	for _, w := range s.waiting {
		held := w.changes().where(func(c Change) bool { return c.Policy != id && phases[c.Policy] == phase })
		if len(held) == 0 || s.unsettled > 0 {
			return nil
		}
		for _, c := range held {
			others[c.Policy] = true
		}
	}
	return slices.Sorted(maps.Keys(others))
}

func (t *turn) standing(id string, waiting []waitingWrite, a awaited) standing {
	var s standing
	for _, w := range waiting {
		if w.changes().concern(id) && !w.Report.New {
			s.waiting = append(s.waiting, w)
		}
	}
	unsettled := map[Cluster]bool{}
	for _, p := range t.Places {
		if p.Progress == Lapsed || !p.Changes.concern(id) {
			continue
		}
		s.places = append(s.places, p)
		if !p.GivenAt.Before(t.Rollouts[id].StartedAt) {
			s.current = append(s.current, p)
		}
		if p.Progress.awaitsVerdict() {
			unsettled[p.Cluster] = true
		}
		if p.Progress == Healthy && a.needsProof(p) {
			s.soakEnd = later(s.soakEnd, t.soakEnd(p))
			s.soaksForLaterStage = s.soaksForLaterStage || a.opensLaterStage(p, id)
		}
	}
	s.unsettled = len(unsettled)
	s.stage = t.presentStage(id, s, a)
	return s
}

func (t *turn) presentStage(id string, s standing, a awaited) stageID {
	for _, p := range slices.Backward(s.places) {
		if stage := t.placedIn(p, id); t.Rollouts[id].Halted && p.Progress == Failed && stage.number != noStage {
			return stage
		}
	}
	var unfinished []int
	furthest := 0
	for _, w := range s.waiting {
		stage, _ := t.reportedIn(w.Report, id)
		unfinished = append(unfinished, stage.number)
	}
	for _, p := range s.places {
		number := t.placedIn(p, id).number
		if !p.canProve() || number == noStage {
			continue
		}
		furthest = max(furthest, number)
		if p.Progress.awaitsVerdict() || p.Progress == Healthy && a.needsProof(p) {
			unfinished = append(unfinished, number)
		}
	}
	if len(unfinished) == 0 {
		return stageID{policy: id, number: furthest}
	}
	return stageID{policy: id, number: slices.Min(unfinished)}
}

func (t *turn) status(id string, phase Phase, s standing, a awaited) Status {
	reached, total := map[Cluster]bool{}, map[Cluster]bool{}
	status := Status{Wave: t.waveNumber(id, s)}
	for _, p := range s.current {
		reached[p.Cluster] = true
		total[p.Cluster] = true
		if p.Progress == Healthy || p.Progress == Proven {
			status.Worked = true
		}
	}
	for _, w := range s.waiting {
		total[w.Cluster] = true
	}
	status.Reached = len(reached)
	status.Total = len(total)
	status.Phase = phase
	if phase == Progressing && len(s.haltedWith) > 0 {
		status.Phase = Halted
	}
	if status.Phase == Halted {
		status.HaltCause = t.haltCause(id)
		status.Restoring = countRestoring(t.restorations(), id)
	}
	status.WaitingFor = waitingFor(status.Phase, s)
	if s.obstacle != nil && s.obstacle.waitsFor == ForApproval {
		status.ToApprove = s.obstacle.stage
	}
	for _, p := range t.stagedPlaces(id) {
		status.Begun = withName(status.Begun, p.Stages[id].Stage)
	}
	if status.Phase != Complete && status.Total > 0 {
		status.Stage = t.stage(s.stage).Name
	}
	status.Message = t.message(id, status, s)
	if status.Phase != Complete {
		status.Stalled = t.watchForStall(id, status, s)
		status.NextAt = t.nextLook(id, status, s, a)
	}
	return status
}

func (t *turn) phase(id string, s standing) Phase {
	finished := len(s.waiting) == 0 && s.unsettled == 0 && !s.soaksForLaterStage && !t.policies[id].Scanning
	switch {
	case t.Rollouts[id].Halted && !t.beingRemedied(id, s):
		return Halted
	case finished && !t.Rollouts[id].Halted:
		return Complete
	case t.settings(id).Paused:
		return Paused
	default:
		return Progressing
	}
}

// failuresOf returns the failures that a policy's status lists.
func (t *turn) failuresOf(id string, waiting []waitingWrite) []Failure {
	halting := t.haltingFailures(id, waiting)
	var listed []Failure
	for _, f := range t.Failures {
		stillUnhealthy := f.Changes.concern(id) && f.HealthySince.IsZero()
		if stillUnhealthy || slices.ContainsFunc(halting, f.is) {
			listed = append(listed, f)
		}
	}
	return listed
}

// waveNumber is that of the slowest change that the present stage's clusters wait for, or else of the fastest.
func (t *turn) waveNumber(id string, s standing) int {
	numbers := map[stagedChange]int{}
	for _, p := range s.current {
		for _, c := range p.Changes.From(id) {
			if staged := t.placedChange(p, c); staged.stageID() == s.stage {
				numbers[staged] = t.wave(staged).Opened + 1
			}
		}
	}
	if len(numbers) == 0 {
		return 0
	}
	number := slices.Max(slices.Collect(maps.Values(numbers)))
	for _, w := range s.waiting {
		for _, c := range w.changes() {
			if n, started := numbers[t.askedChange(w.Report, c)]; started {
				number = min(number, n)
			}
		}
	}
	return number
}

func waitingFor(phase Phase, s standing) WaitingFor {
	switch {
	case phase != Progressing:
		return ""
	case s.unsettled > 0:
		return ForHealth
	case !s.soakEnd.IsZero():
		return ForSoak
	case s.obstacle != nil:
		return s.obstacle.waitsFor
	case len(s.waiting) > 0:
		return ForPolicy
	default:
		return ""
	}
}

// unreached counts, by reason, the clusters that lack a policy's revision and are not waiting for it.
func (t *turn) unreached(id string) map[string]int {
	reasons := map[string]string{}
	for _, p := range t.Places {
		unanswered := p.Progress == Lapsed || p.Progress == Silent
		if unanswered && p.Changes.concern(id) {
			reasons[p.Cluster.Record] = "not answering"
		}
	}
	for record, filed := range t.Reports {
		if reason := filed.Report.Lacks[id]; reason != "" {
			reasons[record] = reason
		}
	}
	counts := map[string]int{}
	for _, reason := range reasons {
		counts[reason]++
	}
	return counts
}

// delayed counts the clusters that will ask for a policy's revision once their wait for something else is over.
func (t *turn) delayed(id string) int {
	count := 0
	for _, filed := range t.Reports {
		if slices.Contains(filed.Report.Delayed, id) {
			count++
		}
	}
	return count
}
