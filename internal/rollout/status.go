package rollout

import (
	"maps"
	"slices"
	"time"
)

const (
	// stallLimit is how long a rollout may stand still, other than by a soak or a pause, before it raises an alert.
	stallLimit = 2 * time.Hour
	// alertEvery keeps that alert open.
	alertEvery = time.Hour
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

// WaitingFor says what a rollout that is progressing waits for.
type WaitingFor string

// The things that a rollout waits for.
const (
	ForHealth WaitingFor = "Health" // written clusters to be read back and healthy
	ForSoak   WaitingFor = "Soak"
	ForPolicy WaitingFor = "Policy" // an edit to go live, or another policy whose change the same write carries
)

// Status is one policy's rollout as people see it.
type Status struct {
	// Idle says that the policy had no open rollout, so only Unreached and Failures are set.
	Idle  bool
	Phase Phase
	// Message says where it stands, without what Unreached says.
	Message    string
	WaitingFor WaitingFor
	// Of the Total clusters that change, Reached have had a place, and Wave waves have been opened.
	Wave, Reached, Total int
	Failures             []Failure
	// Unreached counts, by reason, the clusters that lack the revision and are not waiting for it.
	Unreached map[string]int
	// Worked says that some cluster has been healthy with a change of the live revision.
	Worked bool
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

func (t *turn) standing(id string, waiting []waitingWrite) standing {
	var s standing
	for _, w := range waiting {
		if w.changes().concern(id) && !w.Report.New {
			s.waiting = append(s.waiting, w)
		}
	}
	unsettled := map[Cluster]bool{}
	for _, p := range t.Places {
		if p.Stage == Lapsed || !p.Changes.concern(id) {
			continue
		}
		s.places = append(s.places, p)
		if !p.GivenAt.Before(t.Rollouts[id].StartedAt) {
			s.current = append(s.current, p)
		}
		if p.Stage.awaitsVerdict() {
			unsettled[p.Cluster] = true
		}
	}
	s.unsettled = len(unsettled)
	return s
}

// closeFinishedRollouts works out every status, and closes each rollout in which nothing waits or is watched.
func (t *turn) closeFinishedRollouts() map[string]Status {
	waiting := t.waitingWrites()
	awaited := awaitedChanges(waiting)
	statuses := map[string]Status{}
	for id := range t.policies {
		statuses[id] = Status{Idle: true}
	}
	standings, phases := map[string]standing{}, map[string]Phase{}
	for id := range t.Rollouts {
		standings[id] = t.standing(id, waiting)
		phases[id] = t.phase(id, standings[id])
	}
	for id, s := range standings {
		s.haltedWith = s.heldUpBy(id, phases, Halted)
		s.pausedWith = s.heldUpBy(id, phases, Paused)
		statuses[id] = t.status(id, phases[id], s, awaited)
	}
	for _, id := range slices.Sorted(maps.Keys(statuses)) {
		status := statuses[id]
		status.Unreached = t.unreached(id)
		status.Failures = t.failuresOf(id, waiting)
		statuses[id] = status
		if status.Phase == Complete {
			delete(t.Rollouts, id)
		}
	}
	t.forgetClosedRollouts()
	return statuses
}

// forgetClosedRollouts drops their proof. What failed in them is kept, as tolerated.
func (t *turn) forgetClosedRollouts() {
	isOpen := func(c Change) bool {
		_, open := t.Rollouts[c.Policy]
		return open
	}
	for i, p := range t.Places {
		if p.Stage != Lapsed {
			t.Places[i].Changes = p.Changes.where(isOpen)
		}
	}
	t.Places = slices.DeleteFunc(t.Places, func(p Place) bool { return len(p.Changes) == 0 })
	for i, f := range t.Failures {
		if !f.Halts && !slices.ContainsFunc(f.Changes, isOpen) {
			t.Failures[i].Tolerated = true
		}
	}
}

func (t *turn) status(id string, phase Phase, s standing, a awaited) Status {
	reached, total := map[Cluster]bool{}, map[Cluster]bool{}
	status := Status{Wave: t.waveNumber(id, s)}
	for _, p := range s.current {
		reached[p.Cluster] = true
		total[p.Cluster] = true
		if p.Stage == Healthy || p.Stage == Proven {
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
	soakEnd := t.soakingUntil(s, a)
	status.WaitingFor = waitingFor(status.Phase, s, soakEnd)
	status.Message = t.message(id, status, s, soakEnd)
	if status.Phase != Complete {
		status.Stalled = t.watchForStall(id, status, s)
		status.NextAt = t.nextLook(id, status, s, a)
	}
	return status
}

func (t *turn) phase(id string, s standing) Phase {
	finished := len(s.waiting) == 0 && s.unsettled == 0 && !t.policies[id].Scanning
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

// beingRemedied reports whether every failure behind a halt is being put right.
func (t *turn) beingRemedied(id string, s standing) bool {
	failures := t.haltingFailures(id, s.waiting)
	for _, f := range failures {
		underway := slices.ContainsFunc(t.Places, func(p Place) bool {
			isOnlyRetry := f.Changes.HasAllValues(p.Changes)
			repairs := p.Kind == Rollback || p.Kind == Remedy && !isOnlyRetry
			return repairs && p.Cluster == f.Cluster && f.Covers(p.Key) && p.Stage.awaitsVerdict()
		})
		if !underway {
			return false
		}
	}
	return len(failures) > 0
}

// haltingFailures returns the failures that halt a rollout: its own, and others' that bar a value which it wants.
func (t *turn) haltingFailures(id string, waiting []waitingWrite) []Failure {
	failures := t.stoppingFailures(id)
	checked := map[changeID]bool{}
	for _, w := range waiting {
		for _, c := range w.changes().From(id) {
			if checked[c.id()] {
				continue
			}
			checked[c.id()] = true
			if f, barred := t.barredBy(c); barred && !slices.ContainsFunc(failures, f.is) {
				failures = append(failures, f)
			}
		}
	}
	return failures
}

func (f Failure) is(other Failure) bool { return f.Cluster == other.Cluster && f.Key == other.Key }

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

// waveNumber is that of the slowest change that clusters wait for, or else of the fastest.
func (t *turn) waveNumber(id string, s standing) int {
	numbers := map[changeID]int{}
	for _, p := range s.current {
		for _, c := range p.Changes.From(id) {
			numbers[c.id()] = t.Rollouts[id].Waves[waveKey(c)].Opened + 1
		}
	}
	if len(numbers) == 0 {
		return 0
	}
	number := slices.Max(slices.Collect(maps.Values(numbers)))
	for _, w := range s.waiting {
		for _, c := range w.changes() {
			if n, started := numbers[c.id()]; started {
				number = min(number, n)
			}
		}
	}
	return number
}

// soakingUntil returns when the last soak that anyone waits for ends, or zero.
func (t *turn) soakingUntil(s standing, a awaited) time.Time {
	var end time.Time
	for _, p := range s.places {
		if p.Stage == Healthy && a.needsProof(p) {
			end = later(end, t.soakEnd(p))
		}
	}
	return end
}

func waitingFor(phase Phase, s standing, soakEnd time.Time) WaitingFor {
	switch {
	case phase != Progressing:
		return ""
	case s.unsettled > 0:
		return ForHealth
	case !soakEnd.IsZero():
		return ForSoak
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
		unanswered := p.Stage == Lapsed || p.Stage == Silent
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

// watchForStall notes whether the rollout has moved, and reports whether it is time to raise the alert.
func (t *turn) watchForStall(id string, status Status, s standing) bool {
	r := t.Rollouts[id]
	excused := status.Phase != Progressing || status.WaitingFor == ForSoak || len(s.pausedWith) > 0
	wasExcused := r.MovedAt.IsZero()
	switch {
	case excused:
		r.MovedAt = time.Time{}
	case wasExcused || t.moved[id]:
		r.MovedAt = t.now
	}
	stalled := !excused && t.now.Sub(r.MovedAt) >= stallLimit && t.now.Sub(r.AlertedAt) >= alertEvery
	if stalled {
		r.AlertedAt = t.now
	}
	t.Rollouts[id] = r
	return stalled
}

// nextLook returns the earliest time at which an open rollout could move without a report.
func (t *turn) nextLook(id string, status Status, s standing, a awaited) time.Time {
	r := t.Rollouts[id]
	times := []time.Time{r.GatherUntil}
	for _, p := range s.places {
		times = append(times, p.deadline(), t.answerDue(p, a))
	}
	for _, f := range t.haltingFailures(id, s.waiting) {
		times = append(times, t.reviewDue(f))
		if !f.HealthySince.IsZero() {
			times = append(times, f.HealthySince.Add(RollbackWindow))
		}
	}
	if !r.MovedAt.IsZero() {
		times = append(times, later(r.MovedAt.Add(stallLimit), r.AlertedAt.Add(alertEvery)))
	}
	if status.WaitingFor == ForPolicy && len(s.pausedWith) == 0 {
		// The other policy's check moves this rollout on too. This is in case that is lost.
		times = append(times, t.now.Truncate(resendAfter).Add(resendAfter))
	}
	times = slices.DeleteFunc(times, func(at time.Time) bool { return !at.After(t.now) })
	if len(times) == 0 {
		return time.Time{}
	}
	return slices.MinFunc(times, time.Time.Compare)
}
