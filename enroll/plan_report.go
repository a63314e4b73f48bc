package enroll

import (
	"maps"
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
		report.Lacks, report.Delayed = p.lacks() // the problems of older revisions say nothing about the live ones
	}
	report.Stages = gate.Stages.Only(slices.AppendSeq(carriedBy(p.asks).Policies(), maps.Keys(report.Lacks)))
	for _, f := range gate.Failures {
		report.Reviews = append(report.Reviews, p.review(f))
	}
	p.ledger.Report = report
	p.ledger.giveBackUnused(gate, p.placesInUse)
	for _, step := range p.ready {
		if step.permission == rollingBack && p.writes == writesOn {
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
		if f.Failing() {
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

// ledgerOnHold returns the ledger of a cluster that is on hold.
func (in *Input) ledgerOnHold(l ledger) ledger {
	gate := in.Selection.Gate
	if gate == nil || in.gone() {
		return l
	}
	l = l.forCluster(in.clusterID()).outOfReach(OnHold, in.Desired.Policies, in.Last.Revisions, gate)
	l.Report.Stages = gate.Stages.Only(in.Desired.Policies)
	l.Report.Held = len(l.Report.Stages) > 0
	return l
}

// outOfReach returns the ledger of a cluster that cannot be planned for until a person acts. It gives
// its places back, and asks again afterwards. has is the revisions that it has of these policies.
func (l ledger) outOfReach(reason Reason, policies []string, has map[string]int64, gate *rollout.Gate) ledger {
	l = l.clone()
	lacks := map[string]string{}
	for _, id := range policies {
		behind := has[id] != gate.Terms[id].Revision
		if behind || l.Report.Lacks[id] != "" || l.Report.AsksOf(id) || l.awaitsVerdictOn(id) {
			lacks[id] = string(reason)
		}
	}
	stages := gate.Stages
	if stages == nil {
		stages = l.Report.Stages // the cluster could not be read, so it stays where it was
	}
	l.Report = rollout.Report{Returned: l.Report.Returned, Lacks: lacks, Stages: stages.Only(slices.Collect(maps.Keys(lacks)))}
	neverMade := func(w watch) bool { return w.Place != 0 && l.wasNeverMade(w) }
	for _, w := range l.Watches {
		if _, listed := gate.Place(w.Place); listed && neverMade(w) {
			l.giveBack(w.Place, gate)
		}
	}
	l.Watches = slices.DeleteFunc(l.Watches, neverMade)
	l.giveBackUnused(gate, nil)
	l.stopReversing(reason, gate)
	return l
}
