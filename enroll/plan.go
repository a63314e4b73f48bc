package enroll

import (
	"slices"
	"time"
)

// holdRecheck is how often a cluster with a hold of its own is looked at, in case the event of that hold's deletion is lost.
const holdRecheck = 10 * time.Minute

// Plan works out the steps that bring a cluster to what its policies want. It is pure, and dry runs,
// applying and read-back all use its one result.
func Plan(in Input) Result { return plan(in, ledgerOf(in.Last)).sealed() }

// plan is Plan for a ledger that is already decoded. It leaves the record's Memory field alone.
func plan(in Input, l ledger) Result {
	l = in.withHandOver(l)
	in.Observed.Memberships = l.disowning(in.Observed.Memberships)
	if in.onHold() {
		return planHold(in, l)
	}
	if in.awaitsRestore() {
		return planAwaitingRestore(in, l)
	}
	p := newPlanner(&in, l)
	p.Record = p.carriedOverRecord()
	p.judgeWatches()
	if !in.Target.IsMember() {
		p.planLeftovers()
	}
	switch {
	case in.handsOver():
		p.planHandOver()
	case in.managed():
		p.planManaged()
		p.warnOfRetirements()
	}
	p.followUnmanagedFeatures()
	p.takeInventory()
	p.concludeWaiting()
	p.concludeReversals()
	p.writeReport()
	if len(p.Steps) > 0 {
		p.report(newProblem(OperationPending, "Next: %s.", p.Steps[0].Summary))
	}
	p.Record = situationOf(&in, p.Result).judge(p.Record)
	p.noteWhetherNew()
	return underWideHolds(&in, p.Result)
}

const healthNotRead = "Features are not read during a hold, so the health shown is from before it."

// planHold leaves everything in the record as it was, but for the state, the inventory and a warning that says so.
func planHold(in Input, l ledger) Result {
	record := in.Last.about(in.Target)
	record.Plan = nil
	if record.Health != "" && !slices.Contains(record.Warnings, healthNotRead) {
		record.Warnings = append(slices.Clone(record.Warnings), healthNotRead)
	}
	return Result{
		Record: situationOf(&in, Result{}).judge(record).withoutLook(),
		lookAt: in.Now.Add(min(in.Hold.Until.Sub(in.Now), holdRecheck)),
		ledger: in.ledgerOnHold(l),
	}
}

func (p *planner) planManaged() {
	if p.leaving() {
		p.planLeaving()
	} else {
		p.planEnrollment()
	}
}

// planEnrollment is the order in which a managed cluster is planned.
func (p *planner) planEnrollment() {
	if obstacle := p.obstacle(); obstacle != nil {
		p.stopAt(obstacle)
		return
	}
	p.report(p.policiesNotReady())
	if obstacle := p.planMembership(); obstacle != nil {
		p.stopAt(obstacle)
		return
	}
	p.dropDefaultsAwaitingIssuer()
	identity := p.planIssuer()
	p.planFeatures(identity)
	p.endWatchForLateDefault()
	p.planScopes()
	p.planLabels()
	p.report(p.planContainerd())
	p.retireAttempts()
}

// carriedOverRecord returns the last record, less what no longer holds.
func (p *planner) carriedOverRecord() Record {
	r := p.Last.about(p.Target)
	r.Plan = nil
	r.Warnings = slices.Clone(p.Selection.Warnings)
	r.Features = cloneMap(r.Features)
	if p.gone() {
		return r
	}
	if ofEarlierCluster := r.ClusterID != "" && r.ClusterID != p.clusterID(); ofEarlierCluster {
		r.Creator = ""
		r.Membership = nil
		r.Scopes = nil
		r.MembershipLabels = nil
		clear(r.Features)
	}
	r.ClusterID = p.clusterID()
	r.Labels = p.Subject().Labels
	r.Policies = p.Desired.Policies
	r.Revisions = p.Selection.Revisions
	r.Rollouts = p.Selection.Rollouts
	if p.Selection.Wait != nil {
		return r // which features the policies name is not known yet
	}
	for name := range r.Features {
		keptAsDefault := p.managed() && slices.Contains(p.ledger.UnnamedDefaults, name)
		if !p.names(name) && !keptAsDefault {
			r.Features[name] = FeatureStatus{Outcome: Unmanaged}
		}
	}
	return r
}
