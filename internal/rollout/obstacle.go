package rollout

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// obstacle is something in a policy's rollout block that keeps a write from getting a place.
type obstacle struct {
	// policy is the one whose block it is.
	policy   string
	waitsFor WaitingFor
	// why is the end of a status's message.
	why string
	// behind is the policy whose rollout comes first, if that is the obstacle.
	behind string
	// stage is the one to approve, and until when the window opens.
	stage string
	until time.Time
	// lasts says that it stays until somebody changes something. An approval is asked for in its own way, and does not count.
	lasts bool
}

// obstacles finds them. It reads the turn once, before any place is given.
type obstacles struct {
	*turn
	stages     stageBook
	precedence precedence
	// openings remembers allOpenAt for each set of policies.
	openings map[string]time.Time
}

func (t *turn) newObstacles(waiting []waitingWrite) obstacles {
	return obstacles{turn: t, stages: t.newStageBook(waiting), precedence: t.newPrecedence(waiting), openings: map[string]time.Time{}}
}

// first returns the first obstacle that a write has to pass, if it has any. A remedy goes ahead of
// the clusters that come before it, since those wait for it. It still needs its approval and its window.
func (o obstacles) first(w waitingWrite, isRemedy bool) (obstacle, bool) {
	checks := []func(waitingWrite, string) (obstacle, bool){o.unknownStage, o.precedence.obstacle, o.earlierStage, o.missingApproval}
	if isRemedy {
		checks = []func(waitingWrite, string) (obstacle, bool){o.unknownStage, o.missingApproval}
	}
	owners := w.changes().Policies()
	for _, check := range checks {
		for _, id := range owners {
			if found, is := check(w, id); is {
				return found, true
			}
		}
	}
	return o.closedWindow(owners)
}

func (o obstacles) unknownStage(w waitingWrite, id string) (obstacle, bool) {
	_, known := o.reportedIn(w.Report, id)
	return obstacle{policy: id, waitsFor: ForPolicy, why: "finding which stage each cluster is in."}, !known
}

func (o obstacles) earlierStage(w waitingWrite, id string) (obstacle, bool) {
	own, _ := o.reportedIn(w.Report, id)
	for _, c := range w.changes().From(id) {
		stage, facts, unended := o.stages.firstUnended(c, own)
		if !unended {
			continue
		}
		found := obstacle{policy: id, waitsFor: ForHealth, why: whyUnended(o.stage(stage).Name, facts), lasts: true}
		if facts.outcome().endsByItself() {
			found.waitsFor = ForPolicy
			found.lasts = false
		}
		return found, true
	}
	return obstacle{}, false
}

func whyUnended(stage string, facts stageFacts) string {
	const orSkipIt = "or take the stage out of rollout.stages."
	noProof := "waiting for proof from stage " + stage
	switch facts.outcome() {
	case stageDelayed:
		return noProof + ", where a cluster is delayed, and will ask for its place afterwards."
	case stageLacksProof:
		return noProof + ", where no write has stayed healthy. Correct the change, add a cluster that needs it, " + orSkipIt
	case stageOutOfReach:
		return fmt.Sprintf("%s, where %s be written or watched. Release or repair one, %s", noProof, plural(facts.lacking, "cluster cannot", "clusters cannot"), orSkipIt)
	case stageUnreadable:
		return noProof + ", whose clusters may be in a project that cannot be read. Grant access, " + orSkipIt
	default:
		return "waiting for the stages before it to end."
	}
}

// closedWindow is about all of a write's policies at once, since their windows have to be open together.
func (o obstacles) closedWindow(owners []string) (obstacle, bool) {
	owners = slices.DeleteFunc(slices.Clone(owners), func(id string) bool { return o.settings(id).Window == nil })
	if len(owners) == 0 {
		return obstacle{}, false
	}
	names := strings.Join(owners, ", ")
	opensAt, known := o.openings[names]
	if !known {
		var windows []zonedWindow
		for _, id := range owners {
			windows = append(windows, inItsZone(*o.settings(id).Window))
		}
		opensAt = allOpenAt(windows, o.now)
		if !opensAt.IsZero() {
			opensAt = opensAt.In(windows[0].zone)
		}
		o.openings[names] = opensAt
	}
	found := obstacle{waitsFor: ForWindow, until: opensAt, lasts: opensAt.IsZero()}
	switch {
	case opensAt.IsZero():
		found.why = "waiting for the windows of " + names + ", which are never open together, though their changes go in the same write. Make them overlap."
	case len(owners) == 1:
		found.why = fmt.Sprintf("waiting for the window of %s, which opens on %s.", names, opensAt.Format(openingLayout))
	default:
		found.why = fmt.Sprintf("waiting for the windows of %s, which are open together on %s.", names, opensAt.Format(openingLayout))
	}
	return found, !opensAt.Equal(o.now)
}

const openingLayout = "Mon 2 Jan at 15:04 MST"
