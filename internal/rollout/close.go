package rollout

import (
	"maps"
	"slices"
)

// closeFinishedRollouts works out every status, and closes each rollout in which nothing waits or is watched.
func (t *turn) closeFinishedRollouts() map[string]Status {
	waiting := t.waitingWrites()
	awaited := t.awaitedChanges(waiting)
	obstacles := t.newObstacles(waiting)
	statuses := map[string]Status{}
	for id := range t.policies {
		statuses[id] = Status{Idle: true}
	}
	standings, phases := map[string]standing{}, map[string]Phase{}
	for id := range t.Rollouts {
		s := t.standing(id, waiting, awaited)
		s.obstacle = obstacles.next(id, s)
		standings[id] = s
		phases[id] = t.phase(id, s)
	}
	for id, s := range standings {
		s.haltedWith = s.heldUpBy(id, phases, Halted)
		s.pausedWith = s.heldUpBy(id, phases, Paused)
		s.followsAnother, s.deadlocked = waitsOnOthers(id, standings, phases)
		statuses[id] = t.status(id, phases[id], s, awaited)
		standings[id] = s
	}
	t.noteStandstills(statuses, standings)
	for _, id := range slices.Sorted(maps.Keys(statuses)) {
		status := statuses[id]
		status.Unreached = t.unreached(id)
		status.Delayed = t.delayed(id)
		status.Failures = t.failuresOf(id, waiting)
		if status.Phase == Complete {
			t.passLastWave(id)
			status.Unapproved = t.leavesOutUnapproved(id)
			delete(t.Rollouts, id)
		}
		status.Renewed = t.renewed[id]
		status.StageResults = t.stageResults[id]
		statuses[id] = status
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
		if p.Progress != Lapsed {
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
