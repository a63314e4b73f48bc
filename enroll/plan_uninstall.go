package enroll

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/memberspec"
	"github.com/fleet-enroller/enroller/internal/rollout"
)

// This file takes a feature off a member: because a policy says uninstalled, or because the cluster is
// leaving its fleet. The write only asks for that. It is done when Google's state shows the feature gone.

// uninstalls reports whether the policies say that a feature is to be uninstalled.
func (in *Input) uninstalls(name feature.Name) bool {
	return slices.Contains(in.Desired.Uninstalled, name)
}

// stateOfRemoval returns the state by which a feature's removal is judged.
func (f MemberFeature) stateOfRemoval() feature.State {
	return cmp.Or(f.StateWithoutSpec, f.State).OfRemoval(len(f.Spec) > 0)
}

// removalChanges returns what a write that uninstalls a feature carries. That is the same on every
// cluster, whatever settings it had, so that they all share one set of waves.
func (in *Input) removalChanges(name feature.Name) rollout.Changes {
	var changes rollout.Changes
	if in.uninstalls(name) {
		changes = append(changes, in.wordChange(featureField(name)))
	}
	if in.leaving() {
		changes = append(changes, in.wordChange(membershipField))
	}
	return changes
}

// wordChange is the change of a field that holds a single word, and so no placeholder.
func (in *Input) wordChange(field feature.Path) rollout.Change {
	owner := in.ownerOf(field)
	return rollout.Change{Policy: owner, Field: string(field), Value: in.asWritten(owner, field)}
}

// classifyForRemoval says whose a member's spec is, and notes a write of ours that it shows for the first time.
func (p *planner) classifyForRemoval(def *feature.Definition) memberspec.Classified {
	spec := memberspec.Classify(p.memberSpec(def).ToUninstall())
	p.rememberSpec(def.Name, spec.Memory)
	if spec.Landed != "" {
		p.noteLanding(def.Name)
	}
	return spec
}

func (p *planner) decideRemoval(spec memberspec.Classified) memberspec.Decision {
	name := spec.Feature.Name
	return memberspec.DecideUninstall(spec, memberspec.Removal{
		Overwrite:       p.Desired.Overwrite,
		RunsWithoutSpec: p.Observed.Specs[name].stateOfRemoval().IsInstalled(),
		MayBeStale:      p.Now.Sub(p.featureLedger(name).ReadBackAt) < readLag,
	})
}

// planUninstall plans a feature's removal, and returns its status with its health.
func (p *planner) planUninstall(def *feature.Definition) (FeatureStatus, *problem) {
	if trouble := p.installedThroughAnother(def); trouble != nil {
		return FeatureStatus{}, trouble
	}
	if _, read := p.Observed.Specs[def.Name]; !read {
		// There is no membership yet, or it is lightweight, or the fleet lacks the feature. So Google runs none.
		p.atRest[def.Name] = true
		return FeatureStatus{Outcome: Uninstalled, Health: feature.Healthy}, nil
	}
	spec := p.classifyForRemoval(def)
	if step, due := p.planReversal(spec); due {
		return p.planReinstalling(spec, step)
	}
	decision := p.decideRemoval(spec)
	if decision.Write == nil && decision.Outcome != memberspec.Conflict {
		return p.awaitRemoval(spec)
	}
	status, trouble := p.proposeRemoval(spec, decision)
	if len(spec.Live) == 0 {
		status.Installed = new(true) // only its state shows it
		return status, trouble
	}
	if trouble != nil {
		status = status.stoppedBy(trouble)
	}
	return p.withState(def.Name, status), trouble
}

// planReinstalling proposes the write that takes a halted removal back, under onFailure: rollback.
func (p *planner) planReinstalling(spec memberspec.Classified, step Step) (FeatureStatus, *problem) {
	status, trouble := p.proposeReversal(spec, step, false)
	return p.withState(step.Feature, status), trouble
}

// installedThroughAnother says so when another feature's spec installs this one, so that its own spec and state show nothing.
func (p *planner) installedThroughAnother(def *feature.Definition) *problem {
	for _, other := range feature.All {
		for _, installed := range other.Installs(p.Observed.listedSpecs[other.Name].Spec) {
			if installed.Feature == def && installed.Through != "" && p.uninstalls(def.Name) {
				return newProblem(RemovalUnsupported, "%s is installed through the old %s block of %s, which Hub no longer lets us write.", def.Title, installed.Through, other.Name).
					withFix("Run gcloud container fleet %s enable for this membership, and take the block out of its %s spec. Then onConflict: overwrite uninstalls it.", def.Command, other.Name)
			}
		}
	}
	return nil
}

// proposeRemoval proposes the write that uninstalls a feature, unless something speaks against it.
func (p *planner) proposeRemoval(spec memberspec.Classified, decision memberspec.Decision) (FeatureStatus, *problem) {
	def := spec.Feature
	if slices.ContainsFunc(p.removalChanges(def.Name).Policies(), p.isFrozen) {
		return FeatureStatus{Outcome: Unmanaged, Reason: PolicyInDryRun}, nil
	}
	if trouble := p.removalObstacle(spec, decision); trouble != nil {
		return statusOfObstacle(trouble), trouble
	}
	step := p.uninstallStep(spec, decision)
	outOfTurn := p.removalOutOfTurn(def.Name)
	step.waits = outOfTurn != nil
	if trouble := cmp.Or(p.propose(step), outOfTurn); trouble != nil || !p.isWithheld(step) {
		return FeatureStatus{Outcome: Pending}, trouble
	}
	// Until its place comes it stays as it is.
	return FeatureStatus{Outcome: cmp.Or(p.featureLedger(def.Name).Outcome, outcomeByClass[spec.Class]), Reason: RolloutPending}, nil
}

// outcomeByClass is for a feature whose record does not say how it came to be as it is.
var outcomeByClass = map[memberspec.Class]Outcome{
	memberspec.Absent:   AlreadySet,
	memberspec.Theirs:   AlreadySet,
	memberspec.Inherits: CoveredByDefault,
	memberspec.Ours:     Applied,
}

func statusOfObstacle(trouble *problem) FeatureStatus {
	if trouble.Reason == FeatureConflict {
		return FeatureStatus{Outcome: Conflict}
	}
	return FeatureStatus{}
}

// removalObstacle says why a feature that the member has may not be uninstalled, or returns nil.
func (p *planner) removalObstacle(spec memberspec.Classified, decision memberspec.Decision) *problem {
	def := spec.Feature
	askers := list(p.removalChanges(def.Name).Policies())
	if decision.Outcome == memberspec.Conflict {
		return newProblem(FeatureConflict, "Someone else set up %s on this cluster, and policy %s would uninstall it, which %s.", def.Title, askers, def.Removal.Effect).
			withFix("Uninstall it yourself, or set onConflict: overwrite in the policy. To keep it, set %s: unmanaged in a policy of higher priority.", featureField(def.Name))
	}
	if decision.Write == nil {
		return nil
	}
	if setting, found := def.CannotUninstall(spec.Live); found {
		return newProblem(RemovalUnsupported, "Policy %s would uninstall %s, and Google cannot do that under %s.", askers, def.Title, setting).
			withFix("Remove it by hand and delete the member's spec, or set %s: unmanaged in a policy of higher priority.", featureField(def.Name))
	}
	if p.removalWasUndone(def.Name) {
		return newProblem(FeatureConflict, "Someone else put %s back on this cluster.", def.Title).withFix(repairFix)
	}
	return nil
}

// removalWasUndone reports, of a feature that the member has, whether we had uninstalled it, and its return halts a rollout.
func (p *planner) removalWasUndone(name feature.Name) bool {
	if !p.gated() || !p.featureLedger(name).Uninstalled() {
		return false
	}
	failed, removal := p.failedChanges(name), p.removalChanges(name)
	return failed.HasAllValues(removal) && slices.ContainsFunc(removal, p.barredAmong(failed))
}

func (p *planner) uninstallStep(spec memberspec.Classified, decision memberspec.Decision) Step {
	def := spec.Feature
	step := p.specStep(spec, decision)
	if len(decision.Spec) == 0 {
		step.Action = RemoveSpec
	} else {
		// Hub fills in other fields again, so only the switch is sure to be read back.
		step.watch.Values = decision.Write.Want
	}
	step.Summary = fmt.Sprintf("uninstall %s: this %s", def.Name, def.Removal.Effect)
	step.carries = p.removalChanges(def.Name)
	step.watch.Adds = nil
	step.watch.Uninstalls = true
	step.watch.Leaves = p.leaving()
	return step
}

// removalOutOfTurn says why a feature may not be uninstalled yet: one that comes after it is to go too, and goes first.
func (p *planner) removalOutOfTurn(name feature.Name) *problem {
	for _, def := range feature.All {
		comesAfter := slices.Contains(p.Desired.After[def.Name], name)
		if comesAfter && p.removes(def) && !p.isRemoved(def) {
			trouble := newProblem(FeatureOrder, "%s is uninstalled once %s is gone.", name, def.Name)
			trouble.awaits = def.Name
			return trouble
		}
	}
	return nil
}

// removes reports whether a feature is to be taken off the member, for either reason.
func (p *planner) removes(def *feature.Definition) bool {
	return p.uninstalls(def.Name) || p.goesWithMembership(def)
}

// isRemoved reports whether neither the member's spec nor its state has the feature, and no write of ours can bring it.
func (p *planner) isRemoved(def *feature.Definition) bool {
	health, _ := p.health(def.Name)
	return def.InstallsNothing(p.Observed.Specs[def.Name].Spec) && health == feature.Healthy && p.nothingOnItsWay(def.Name)
}

// stateOf returns the state by which a feature's health is judged. Once its spec asks for nothing, one that
// is being removed is healthy when it is gone.
func (p *planner) stateOf(name feature.Name) feature.State {
	live, def := p.liveFeature(name), feature.Lookup(string(name))
	if p.removes(def) && def.InstallsNothing(live.Spec) {
		return live.stateOfRemoval()
	}
	return live.State
}

// awaitRemoval follows a feature whose spec asks for nothing, until its state shows that it is gone.
func (p *planner) awaitRemoval(spec memberspec.Classified) (FeatureStatus, *problem) {
	def := spec.Feature
	p.retire(specKey(def.Name))
	if !p.nothingOnItsWay(def.Name) {
		p.stillWanted[specKey(def.Name)] = true // retire has reported the wait
		return FeatureStatus{Outcome: Pending, Health: feature.Pending}, nil
	}
	p.noteRemoval(spec)
	status := p.withState(def.Name, FeatureStatus{Outcome: Uninstalled})
	switch {
	case status.Health == feature.Healthy:
		p.noteGone(def.Name)
		return status, nil
	case !status.HealthOverdue:
		return status, newProblem(UninstallPending, "Waiting for Google to uninstall %s.", def.Title)
	}
	trouble := newProblem(UninstallStuck, "Google's state does not show %s as gone after %.0f minutes. %s",
		def.Title, HealthDeadline.Minutes(), cmp.Or(status.HealthMessage, "It gives no cause."))
	return status, trouble.withFix("Run gcloud container fleet %s describe --project %s, and repair the cause on the cluster. To stop waiting for it, set %s: unmanaged.",
		def.Command, p.Observed.Fleet.ID, featureField(def.Name))
}

// noteRemoval notes whose policy has the feature off, so that turning it on again is that policy's change too.
func (p *planner) noteRemoval(spec memberspec.Classified) {
	name := spec.Feature.Name
	f := p.featureLedger(name)
	f.Added = nil
	f.Outcome, f.OutcomeFor = "", ""
	f.SetBy = map[feature.Path]string{}
	if f.Uninstalled() {
		for path := range spec.Wanted.Leaves() {
			f.SetBy[path] = p.removalChanges(name)[0].Policy
		}
	}
	p.setFeatureLedger(name, f)
}

// noteGone notes that a feature is gone. What it had in health can then come back as a rollback, and later only in waves.
func (p *planner) noteGone(name feature.Name) {
	p.atRest[name] = true
	f := p.featureLedger(name)
	if _, known := f.lastGood(); known {
		f.Good = slices.Clone(f.Good)
		f.Good[len(f.Good)-1].ReplacedAt = p.Now
	}
	p.setFeatureLedger(name, f)
}

// stillBeingRemoved says why a feature may not be written yet: we had it uninstalled, and Google cannot stop half way.
// A removal that is in error or overdue is not waited for, since it may never end.
func (p *planner) stillBeingRemoved(spec memberspec.Classified) *problem {
	def, f := spec.Feature, p.featureLedger(spec.Feature.Name)
	if !def.Removal.CannotBeCancelled || !f.Uninstalled() || !def.InstallsNothing(spec.Live) {
		return nil
	}
	if health, _ := p.health(def.Name); health != feature.Pending || p.Now.Sub(f.ReadBackAt) >= HealthDeadline {
		return nil
	}
	p.lookAgainBy(p.Now.Add(firstVerdictAfter))
	return newProblem(UninstallPending, "%s is still being uninstalled, which Google cannot cancel. It is installed again after that.", def.Title)
}

// removalEvidence is what one round of reads shows about a write that uninstalls a feature.
func (p *planner) removalEvidence(def *feature.Definition, live MemberFeature, e evidence) evidence {
	e.inPlace = def.InstallsNothing(live.Spec)
	e.state = new(live.stateOfRemoval())
	// Whatever is there instead so soon after the write may be a stale read. Later it is somebody's doing.
	e.wentBack = !e.inPlace
	e.lateDefault = !e.inPlace && memberspec.FromFleet(live.Origin) && !p.ledger.JoinedAt.IsZero()
	return e
}
