package rollout

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fleet-enroller/enroller/policy"
)

// Ahead returns the policies whose rollouts come before one policy's, directly or through others, the
// nearest first. The policy itself is among them if it is part of a cycle.
func Ahead(id string, afterOf func(id string) []string) []string {
	var ahead []string
	for next := slices.Clone(afterOf(id)); len(next) > 0; next = next[1:] {
		if !slices.Contains(ahead, next[0]) {
			ahead = append(ahead, next[0])
			next = append(next, afterOf(next[0])...)
		}
	}
	return ahead
}

// Cycle returns the policies that wait for each other with id through rollout.after, id among them, or nil.
func Cycle(id string, after map[string][]string) []string {
	afterOf := func(id string) []string { return after[id] }
	leadsElsewhere := func(other string) bool { return !slices.Contains(Ahead(other, afterOf), id) }
	cycle := slices.DeleteFunc(Ahead(id, afterOf), leadsElsewhere)
	if len(cycle) < 2 {
		return nil // a policy that names itself is invalid already
	}
	return slices.Sorted(slices.Values(cycle))
}

// CycleError is the error that each policy in a cycle has.
func CycleError(cycle []string) policy.Issue {
	return policy.Issue{
		Field:   "rollout.after",
		Message: fmt.Sprintf("%s wait for each other, so none could start: remove one of them from another's after", strings.Join(cycle, " and ")),
	}
}

// dueWrite is what rollout.after needs to know of a write that waits for a place, a verdict or the end of its stage's soak.
type dueWrite struct {
	// owners are the policies whose changes it carries.
	owners []string
	// stage is its stage's number, in the policy that it is listed under.
	stage int
}

// precedence works out which writes wait for another policy's rollout.
type precedence struct {
	*turn
	ahead map[string][]string
	// due holds each policy's unfinished writes, without repeats.
	due map[string][]dueWrite
	// untested holds the policies whose live revisions have left clusters out, or failed, and have worked on none.
	untested map[string]bool
}

func (t *turn) newPrecedence(waiting []waitingWrite) precedence {
	p := precedence{turn: t, ahead: map[string][]string{}, due: map[string][]dueWrite{}, untested: map[string]bool{}}
	for id := range t.policies {
		p.ahead[id] = Ahead(id, func(id string) []string { return t.settings(id).After })
	}
	for _, w := range waiting {
		owners := w.changes().Policies()
		for _, id := range owners {
			if stage, _ := t.reportedIn(w.Report, id); !w.Report.New {
				p.addDue(stage, owners)
			}
		}
	}
	awaited := t.awaitedChanges(waiting)
	for _, place := range t.Places {
		owners := place.Changes.Policies()
		for _, id := range owners {
			soaksForLaterStage := place.Progress == Healthy && awaited.opensLaterStage(place, id)
			if place.Progress.awaitsVerdict() || soaksForLaterStage {
				p.addDue(t.placedIn(place, id), owners)
			}
		}
	}
	for _, ahead := range p.ahead {
		for _, id := range ahead {
			if _, known := p.untested[id]; !known {
				p.untested[id] = t.isUntested(id)
			}
		}
	}
	return p
}

func (t *turn) isUntested(id string) bool {
	owner := t.policies[id]
	worked, inDoubt := owner.Works, owner.InDoubt
	for _, p := range t.Places {
		if p.Changes.concern(id) && !p.GivenAt.Before(t.Rollouts[id].StartedAt) {
			worked = worked || p.Progress == Healthy || p.Progress == Proven
			inDoubt = inDoubt || p.Progress == Failed
		}
	}
	leftOut := len(t.unreached(id)) > 0 || owner.Unreadable > 0
	return owner.Enforced && !worked && (inDoubt || leftOut)
}

func (p precedence) addDue(stage stageID, owners []string) {
	isKnown := slices.ContainsFunc(p.due[stage.policy], func(d dueWrite) bool {
		return d.stage == stage.number && slices.Equal(d.owners, owners)
	})
	if !isKnown {
		p.due[stage.policy] = append(p.due[stage.policy], dueWrite{owners: owners, stage: stage.number})
	}
}

// obstacle returns what keeps a write that carries a policy's change behind another policy's rollout.
func (p precedence) obstacle(w waitingWrite, id string) (obstacle, bool) {
	if slices.Contains(p.ahead[id], id) {
		return obstacle{policy: id, waitsFor: ForPolicy, why: "waiting for itself, as rollout.after leads back to it. Take one policy out of that cycle.", lasts: true}, true
	}
	for _, first := range p.ahead[id] {
		why, lasts := p.whyNotDone(first, p.holdsUp(first, w, id))
		if why == "" {
			continue
		}
		return obstacle{policy: id, waitsFor: ForPolicy, behind: first, why: fmt.Sprintf("waiting for policy %s, %s", first, why), lasts: lasts}, true
	}
	return obstacle{}, false
}

// whyNotDone continues a sentence about a policy that comes first. It is empty if others may go on.
// lasts says that the cause is not one that the policy's own rollout can end.
func (p precedence) whyNotDone(id string, hasWritesDue bool) (why string, lasts bool) {
	first := p.policies[id]
	switch {
	case p.Rollouts[id].Halted:
		return "whose rollout is halted.", false
	case first.EditPending:
		return "whose edit has yet to go live.", false
	case first.Invalid:
		return "whose latest edit is invalid. Correct it, or take it back.", true
	case first.Revision == 0:
		return "which does not exist. Correct rollout.after.", true
	case hasWritesDue || p.isSearching(id):
		return "whose rollout comes first.", false
	case p.untested[id]:
		// Its healthy clusters are looked for only once its rollout has closed.
		return "which has worked on none of its clusters yet. Its status says why.", !first.Open && p.delayed(id) == 0
	default:
		return "", false
	}
}

// holdsUp reports whether a policy that comes first has a write due for which w, a write with a change
// of the policy follower, has to wait. It leaves out the writes that may themselves be waiting for w.
func (p precedence) holdsUp(first string, w waitingWrite, follower string) bool {
	comesAfter := func(id string) func(string) bool {
		return func(owner string) bool { return slices.Contains(p.ahead[owner], id) }
	}
	isPartOfFirst := w.changes().concern(first)
	ownStage, _ := p.reportedIn(w.Report, first)
	return slices.ContainsFunc(p.due[first], func(d dueWrite) bool {
		if isPartOfFirst {
			// It goes after those in its own stage, and in earlier ones, that wait for nobody.
			return d.stage <= ownStage.number && !slices.ContainsFunc(d.owners, comesAfter(first))
		}
		return !slices.Contains(d.owners, follower) && !slices.ContainsFunc(d.owners, comesAfter(follower))
	})
}
