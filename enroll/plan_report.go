package enroll

import (
	"slices"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/rollout"
)

// askAgainAfter is how long an ask may go unheard before it is filed again.
const askAgainAfter = 5 * time.Minute

// writeReport works out what the cluster tells the rollouts.
func (p *planner) writeReport() {
	gate := p.Selection.Gate
	if gate == nil || p.writes == dryRunAsked {
		return // a dry run neither asks for a place nor gives one up
	}
	last := p.ledger.Report
	if p.gone() {
		known := !p.ledger.fullReport().IsEmpty() || len(gate.Places)+len(gate.Failures) > 0 || gate.Heard
		p.ledger.Report = rollout.Report{Gone: known}
		p.ledger.Watches = nil
		return
	}
	p.watchUnwrittenPlaces()
	report := p.askingReport()
	if len(report.Asks) > 0 {
		report.AskedAt = last.AskedAt
		if !gate.Heard && p.Now.Sub(last.AskedAt) >= askAgainAfter {
			report.AskedAt = p.Now
		}
	}
	report.Returned = last.Returned
	if !gate.Behind {
		report.Lacks = p.lacks() // the problems of older revisions say nothing about the live ones
	}
	for _, f := range gate.Failures {
		report.Reviews = append(report.Reviews, p.review(f))
	}
	p.ledger.Report = report
	p.ledger.giveBackUnused(gate, p.placesInUse)
	for _, step := range p.ready {
		if step.leave == rollingBack && p.writes == writesOn {
			p.rollbacks = append(p.rollbacks, rollout.Ask{Key: string(step.key()), Changes: step.carries, Rollback: true})
		}
	}
}

// askingReport returns a report with the cluster's asks, and what decides their turn.
func (p *planner) askingReport() rollout.Report {
	var report rollout.Report
	for _, step := range p.asks {
		report.Asks = append(report.Asks, rollout.Ask{Key: string(step.key()), Changes: step.carries})
		// A step that waits for another is no use without it, and a cluster is not registered under half of its policies.
		report.Together = report.Together || step.waits
	}
	if len(report.Asks) == 0 {
		return report
	}
	report.New = p.Selection.Gate.NewAndHalted
	report.Policies = p.Desired.Policies
	report.Canary = p.Selection.Gate.IsCanary(carriedBy(p.asks), p.Subject().Labels)
	report.Condition = p.condition()
	return report
}

// condition says how much the cluster's health would tell about a change.
func (p *planner) condition() rollout.Condition {
	condition := rollout.Well
	for name, f := range p.Record.Features {
		if isFailing(f.Health, f.HealthOverdue) {
			return rollout.Failing
		}
		// A feature that another rollout has just written does not move the cluster back, so that rollouts share their first clusters.
		watched := slices.ContainsFunc(p.ledger.Watches, func(w watch) bool { return w.Key == specKey(name) && w.open() })
		if f.Health == feature.Pending && f.Outcome != Pending && !watched {
			condition = rollout.Settling
		}
	}
	blocked := slices.ContainsFunc(p.problems, func(trouble *problem) bool { return trouble.State == Blocked })
	writesFail := slices.ContainsFunc(p.asks, func(step Step) bool { return p.ledger.Attempts[step.key()].Problem != nil })
	if blocked || writesFail {
		return rollout.Failing
	}
	return condition
}

func isFailing(health feature.Health, overdue bool) bool {
	return health == feature.Error || health == feature.Pending && overdue
}

// lacks returns, for each policy that cannot be applied to the cluster, the reason.
func (p *planner) lacks() map[string]string {
	lacks := map[string]string{}
	for _, trouble := range p.problems {
		givenUpForNow := trouble.State == Retrying && p.gated() && !p.ledger.watchesAnything(p.Selection.Gate, p.Now)
		if !reasons[trouble.Reason].needsPerson && !givenUpForNow {
			continue
		}
		for _, id := range p.policiesStoppedBy(trouble) {
			if lacks[id] == "" {
				lacks[id] = string(trouble.Reason)
			}
		}
	}
	if p.writes == readOnly {
		for _, id := range carriedBy(p.Steps).Policies() {
			lacks[id] = string(ReadOnly)
		}
	}
	return lacks
}

// policiesStoppedBy returns the policies that name a problem's feature, or all for a problem of the whole cluster.
func (p *planner) policiesStoppedBy(trouble *problem) []string {
	if trouble.feature == "" {
		return p.Desired.Policies
	}
	return p.policiesNaming(trouble.feature)
}

// review says how the cluster now stands where a write of ours failed.
func (p *planner) review(f rollout.Failure) rollout.Review {
	review := rollout.Review{Key: f.Key, Round: f.Round, Healthy: p.recovered(f) && !slices.ContainsFunc(f.Changes, p.evadesDefault), Labels: p.labelsDigest()}
	if !review.Healthy {
		return review
	}
	review.Edited = p.Selection.Gate.EditedSince(f.At, p.Desired.Policies)
	for _, c := range f.Changes {
		if p.stillWants(c) && !slices.Contains(review.Kept, c.Field) {
			review.Kept = append(review.Kept, c.Field)
		}
	}
	return review
}

// evadesDefault reports whether a change is a fleet default's value that still stands, and that the
// member is without. Its health then says nothing about that default.
func (p *planner) evadesDefault(c rollout.Change) bool {
	def, path := featureOf(c)
	if def == nil || !c.FromDefault || !p.stillWants(c) {
		return false
	}
	live := def.Fields(p.Observed.watchedSpecs[def.Name].Spec)
	fleetDefault := def.Fields(p.Observed.Features[def.Name].Default)
	return !def.Holds(live, path, fleetDefault[path])
}

// recovered reports whether what a failure is about has what the policies now want, and is healthy.
func (p *planner) recovered(f rollout.Failure) bool {
	for _, def := range feature.All {
		if f.Key == string(specKey(def.Name)) {
			return p.featureRecovered(def.Name)
		}
	}
	if f.Key != "" {
		planned := p.member != nil || !p.managed()
		return planned && !p.stillWanted[attemptKey(f.Key)]
	}
	// A failure of format 1 does not say which write it was, so the whole cluster has to be well.
	unwell := slices.ContainsFunc(feature.All, func(def *feature.Definition) bool {
		return p.plansFor(def.Name) && !p.featureRecovered(def.Name)
	})
	return p.member != nil && len(p.stillWanted) == 0 && !unwell
}

func (p *planner) featureRecovered(name feature.Name) bool {
	if p.names(name) {
		return p.atRest[name] && p.healthyAndSettled(name)
	}
	live, known := p.Observed.watchedSpecs[name]
	if !known || p.stillWanted[specKey(name)] {
		return false
	}
	return len(live.Spec) == 0 || isWorking(live.State.Health)
}

// ledgerOnHold returns the ledger of a cluster that is on hold. It gives its places back, and asks again afterwards.
func (in *Input) ledgerOnHold(l ledger) ledger {
	gate := in.Selection.Gate
	if gate == nil || in.gone() {
		return l
	}
	l = l.forCluster(in.clusterID())
	lacks := map[string]string{}
	for id, revision := range in.Selection.Revisions {
		hasRevision := in.Last.Revisions[id] == revision
		if !hasRevision || l.Report.Lacks[id] != "" || l.asksOf(id) {
			lacks[id] = string(OnHold)
		}
	}
	l.Report = rollout.Report{Returned: l.Report.Returned, Lacks: lacks}
	l.giveBackUnused(gate, nil)
	return l
}

// ledgerAfterFailure returns the ledger of a run that a failed read cut short. If a person is
// needed, the cluster gives its places back. A passing fault changes nothing.
func ledgerAfterFailure(l ledger, last Record, failure *problem, gate *rollout.Gate) ledger {
	if failure.State != Blocked {
		return l
	}
	l = l.clone()
	lacks := map[string]string{}
	for _, id := range last.Policies {
		hasRevision := last.Revisions[id] == gate.Terms[id].Revision
		if !hasRevision || l.Report.Lacks[id] != "" || l.asksOf(id) || l.awaitsVerdictOn(id) {
			lacks[id] = string(failure.Reason)
		}
	}
	l.Report = rollout.Report{Returned: l.Report.Returned, Lacks: lacks}
	l.giveBackUnused(gate, nil)
	return l
}

// asksOf reports whether the cluster has been asking for any change of a policy.
func (l ledger) asksOf(policyID string) bool {
	return slices.ContainsFunc(l.Report.Asks, func(ask rollout.Ask) bool { return len(ask.Changes.From(policyID)) > 0 })
}

// awaitsVerdictOn reports whether a write of a policy's change has been sent, and never seen healthy.
func (l ledger) awaitsVerdictOn(policyID string) bool {
	return slices.ContainsFunc(l.Watches, func(w watch) bool {
		return w.Stage == rollout.Written && len(w.Changes.From(policyID)) > 0
	})
}

// giveBackUnused gives back each place that the cluster has not started on and has no use for.
func (l *ledger) giveBackUnused(gate *rollout.Gate, inUse map[int64]bool) {
	for _, place := range gate.Places {
		_, started := l.watchUnder(place.Number)
		unused := place.Stage == rollout.Given || place.Stage == rollout.Lapsed
		if unused && !started && !inUse[place.Number] && place.Kind != rollout.Rollback {
			l.giveBack(place.Number, gate)
		}
	}
}

// giveBack rules a place out for good, so that another cluster can safely be given it.
func (l *ledger) giveBack(number int64, gate *rollout.Gate) {
	if slices.Contains(l.Report.Returned, number) {
		return
	}
	stillListed := slices.DeleteFunc(l.Report.Returned, func(earlier int64) bool {
		_, listed := gate.Place(earlier)
		return !listed
	})
	l.Report.Returned = slices.Concat(stillListed, []int64{number})
}
