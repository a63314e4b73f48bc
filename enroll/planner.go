package enroll

import (
	"cmp"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/rollout"
)

// planner builds one Result. Each plan_*.go file adds to it through the methods in this file.
type planner struct {
	*Input
	Result

	// member is the target's membership. It is nil while the plan has yet to create one, and then
	// every later step waits. memberName is its name in either case.
	member     *Membership
	memberName MembershipName
	// stoppedAt is the problem past which nothing was planned, if there was one.
	stoppedAt *problem
	// awaitingLateDefault says that a fleet default may still land on the membership.
	awaitingLateDefault bool
	// stillWanted holds the keys of the attempts that this plan has a use for.
	stillWanted map[attemptKey]bool
	// atRest holds the features that have what the policies want.
	atRest map[feature.Name]bool
	// asks holds the writes that need a place, and placesInUse the places that the plan has a use for.
	asks        []Step
	placesInUse map[int64]bool
	// restorations says how each feature stands whose writes a halt takes back.
	restorations map[feature.Name]rollout.RestoreOutcome
}

func newPlanner(in *Input, l ledger) *planner {
	return &planner{
		Input:       in,
		Result:      Result{ledger: l.forCluster(in.clusterID()), wanted: map[attemptKey]string{}},
		stillWanted: map[attemptKey]bool{},
		atRest:      map[feature.Name]bool{},
		placesInUse: map[int64]bool{},

		restorations: map[feature.Name]rollout.RestoreOutcome{},
	}
}

// report notes a problem, if there is one.
func (p *planner) report(trouble *problem) {
	if trouble != nil {
		p.problems = append(p.problems, trouble)
	}
}

// stopAt notes a problem that ends the planning.
func (p *planner) stopAt(obstacle *problem) {
	p.stoppedAt = obstacle
	p.report(obstacle)
}

// warn notes something that does not stop enrollment but needs a look.
func (p *planner) warn(warning string) { p.Record.Warnings = append(p.Record.Warnings, warning) }

// lookAgainBy makes sure that the cluster is looked at again by the given time.
func (p *planner) lookAgainBy(at time.Time) {
	if p.lookAt.IsZero() || at.Before(p.lookAt) {
		p.lookAt = at
	}
}

// propose adds a step to the plan, unless an earlier attempt says to wait. Then it returns why.
// A step that lacks a place is withheld instead, which is no problem of the step's own.
func (p *planner) propose(step Step) *problem {
	if trouble := cmp.Or(p.heldByDryRun(step), p.unsupportedStep(step)); trouble != nil {
		return trouble
	}
	p.stillWanted[step.key()] = true
	p.wanted[step.key()] = step.digest()
	step.cause = p.causeOf(step)
	if !step.waits {
		last, counted := p.ledger.Attempts[step.key()], p.ledger.Repeats.of(step, p.Now)
		if trouble := cmp.Or(heldBackBy(last, step, p.Now), tooOften(counted, last, step, p.Now)); trouble != nil {
			p.askBehindUnplacedWrite(step, last)
			return trouble
		}
	}
	step = p.withPermission(step)
	step.provenance = p.provenanceOf(step)
	if step.permission == noPermission {
		return p.withhold(step)
	}
	p.Steps = append(p.Steps, step)
	if !step.waits {
		p.ready = append(p.ready, step)
	}
	return nil
}

// causeOf digests what people have asked for, as far as a step depends on it.
func (in *Input) causeOf(step Step) string {
	if step.Feature == "" {
		return feature.Digest(in.Desired.Fleet, in.Desired.Cluster)
	}
	return feature.Digest(in.Desired.Features[step.Feature], in.Observed.Features[step.Feature].Default)
}

// heldBackBy says why a step may not be sent yet, given the last attempt to write the same thing.
func heldBackBy(a attempt, step Step, now time.Time) *problem {
	if trouble := underway(a, now); trouble != nil {
		return trouble
	}
	if a.phase(now) == notSent || a.Digest != step.digest() {
		return nil
	}
	if a.Problem != nil && now.Before(a.Problem.RetryAt) {
		return a.Problem
	}
	return nil
}

// underway says so when Google has accepted a write, and it is too early to tell what came of it.
func underway(a attempt, now time.Time) *problem {
	switch a.phase(now) {
	case running:
		return newProblem(OperationPending, "Waiting for Google to %s.", a.Step.Summary)
	case readingBack:
		trouble := newProblem(OperationPending, "Waiting for read-back after %q.", a.Step.Summary)
		trouble.awaitsReadBack = true
		return trouble
	default:
		return nil
	}
}

func awaitingAnswer(a attempt) *problem {
	return newProblem(OperationPending, "Waiting to see whether %q, which got no answer, took effect.", a.Step.Summary)
}

// confirm forgets an attempt whose effect has been read back, once its operation has ended.
func (p *planner) confirm(key attemptKey) {
	if p.ledger.Attempts[key].phase(p.Now) != running {
		delete(p.ledger.Attempts, key)
	}
}

// retireAttempts retires each attempt that the plan has no use for.
func (p *planner) retireAttempts() {
	for _, key := range p.ledger.attemptKeys() {
		p.retire(key)
	}
}

// retire forgets an attempt that is no longer wanted. While it could still land, it is waited for
// instead, because what was observed may be about to change.
func (p *planner) retire(key attemptKey) {
	if p.stillWanted[key] {
		return
	}
	a := p.ledger.Attempts[key]
	switch a.phase(p.Now) {
	case running, readingBack:
		p.report(underway(a, p.Now))
	case unanswered:
		p.report(awaitingAnswer(a))
	default:
		delete(p.ledger.Attempts, key)
	}
}
