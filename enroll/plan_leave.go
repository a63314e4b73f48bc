package enroll

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/memberspec"
	"github.com/fleet-enroller/enroller/internal/rollout"
	"github.com/fleet-enroller/enroller/policy"
)

// This file takes a cluster out of its fleet, and keeps it out. It uninstalls what we installed, waits
// until that is gone, removes our bindings, and only then unregisters.
//
// Each step is planned from the start, and carries the same change. So a cluster gets its places for
// all of them together, and the next wave waits until it has left.

// leaving reports whether the policies want the cluster in no fleet.
func (in *Input) leaving() bool { return in.Desired.Fleet.Membership == policy.MembershipAbsent }

// planLeaving takes the place of planEnrollment.
func (p *planner) planLeaving() {
	if p.hasLeft() {
		p.planStayingOut()
		return
	}
	if obstacle := p.obstacle(); obstacle != nil {
		p.stopAt(obstacle)
		return
	}
	p.report(p.policiesNotReady())
	if p.membership() == nil {
		p.stopAt(p.gkeStillRegistering()) // nothing else keeps a cluster without one from having left
		return
	}
	if obstacle := p.planMembership(); obstacle != nil {
		p.stopAt(obstacle)
		return
	}
	p.ledger.UnnamedDefaults = nil
	p.endWatchForLateDefault()
	holdings := p.takeStock()
	if obstacle := p.obstacleToLeaving(holdings); obstacle != nil {
		p.report(obstacle)
	} else {
		p.planDeparture(holdings)
	}
	p.retireAttempts()
}

// hasLeft reports whether a cluster that is to be in no fleet is in none.
func (in *Input) hasLeft() bool {
	c := in.Observed.Cluster
	if c == nil || !in.leaving() || in.membership() != nil || in.gkeStillRegistering() != nil {
		return false
	}
	obstacle := in.obstacle()
	if obstacle == nil {
		return true // its fleet was searched for a membership
	}
	// It need not choose a fleet, or be allowed into one, to stay out.
	namesNoFleet := c.FleetProject == "" && c.Membership.IsZero() && in.Last.Membership == nil
	return namesNoFleet && obstacle.State == Blocked
}

// planStayingOut writes nothing, and forgets the membership that the cluster had.
func (p *planner) planStayingOut() {
	p.report(p.policiesNotReady())
	p.confirm(clusterKey(Unregister))
	p.confirm(clusterKey(ClearFleetProject))
	p.retireAttempts()
	if p.ledger.hasAttemptAt(Register) {
		return // it may yet make a membership, which would have to go too
	}
	p.unenrolledBy = p.ownerOf(membershipField)
	p.Record.Membership = nil
	p.Record.Scopes = nil
	p.Record.MembershipLabels = nil
	clear(p.Record.Features)
	p.ledger = p.ledger.withoutMembership()
	p.ledger.Notices = nil
}

func unenrolledVerdict(policyID string) verdict {
	return verdict{
		state:   reasons[Unenrolled].state,
		reason:  Unenrolled,
		message: fmt.Sprintf("The cluster is in no fleet, as policy %s asks with fleet.membership: absent.", policyID),
	}
}

// holdings is what hangs on a membership that is to be deleted.
type holdings struct {
	// toUninstall holds the features that go first.
	toUninstall []memberspec.Classified
	// leftRunning names the features that only lose their specs, and othersFeatures those of them that nobody has asked to leave.
	leftRunning, othersFeatures []string
	ownBindings                 []Binding
	othersScopes                []string
}

// takeStock sorts what the member has, and puts it in the record as it stands.
func (p *planner) takeStock() holdings {
	var h holdings
	for _, def := range feature.All {
		if _, read := p.Observed.Specs[def.Name]; !read {
			delete(p.Record.Features, def.Name)
			continue
		}
		spec := p.classifyForRemoval(def)
		p.recordAsItStands(spec)
		switch {
		case p.removes(def):
			h.toUninstall = append(h.toUninstall, spec)
		case !def.InstallsNothing(spec.Live):
			h.leftRunning = append(h.leftRunning, def.Title)
			leftOnPurpose := p.optsOutOf(def.Name) || p.gaveFeature(def)
			if !leftOnPurpose {
				h.othersFeatures = append(h.othersFeatures, def.Title)
			}
		}
	}
	p.Record.Scopes = map[string]Outcome{}
	for _, b := range p.Observed.Bindings {
		if p.ownsBinding(b) {
			p.Record.Scopes[b.Scope] = Created
			h.ownBindings = append(h.ownBindings, b)
		} else {
			h.othersScopes = append(h.othersScopes, b.Scope)
		}
	}
	return h
}

// recordAsItStands gives a feature the status that it keeps for as long as nothing is done to it.
func (p *planner) recordAsItStands(spec memberspec.Classified) {
	def := spec.Feature
	remembered := p.featureLedger(def.Name)
	switch {
	case remembered.Uninstalled() && p.isRemoved(def):
		p.Record.Features[def.Name] = p.withState(def.Name, FeatureStatus{Outcome: Uninstalled})
	case def.InstallsNothing(spec.Live):
		delete(p.Record.Features, def.Name)
	case remembered.Outcome != "" && p.removes(def):
		p.Record.Features[def.Name] = p.withState(def.Name, FeatureStatus{Outcome: remembered.Outcome})
	default:
		p.Record.Features[def.Name] = FeatureStatus{Outcome: Unmanaged}
	}
}

// goesWithMembership reports whether a feature is uninstalled because the cluster is leaving.
func (p *planner) goesWithMembership(def *feature.Definition) bool {
	if !p.leaving() || p.member == nil || p.optsOutOf(def.Name) {
		return false
	}
	return p.gaveFeature(def) && !def.LeftToOwner(p.Observed.Specs[def.Name].Spec)
}

// gaveFeature reports whether the member has a feature through us: by a write, or as the fleet default of a membership that we created.
func (p *planner) gaveFeature(def *feature.Definition) bool {
	written := p.featureLedger(def.Name).wasWritten()
	switch memberspec.Classify(p.memberSpec(def)).Class {
	case memberspec.Theirs:
		// Someone has made it theirs. If they did so by undoing its removal, that has to stop the departure.
		return p.removalWasUndone(def.Name)
	case memberspec.Inherits:
		return written || p.member.ours()
	default:
		return written
	}
}

// obstacleToLeaving says why the cluster cannot go all the way. Nothing is then removed.
func (p *planner) obstacleToLeaving(h holdings) *problem {
	asker := p.ownerOf(membershipField)
	switch {
	case p.isFrozen(asker):
		return newProblem(PolicyInDryRun, "Policy %s takes the cluster out of its fleet, and is now a dry run.", asker).withFix(frozenFix, asker)
	case !p.allowsUnenroll:
		return cannotLeave(UnenrollNotAllowed, asker, "this deployment may not take clusters out of a fleet").
			withFix(`Add "unenroll" to the module's allow, or set ENROLLER_ALLOW_UNENROLL=true, and deploy; or take fleet.membership out of the policy.`)
	case p.Target.IsMember():
		return cannotLeave(RemovalUnsupported, asker, "Hub unregisters only GKE clusters on Google Cloud").
			withFix("Unregister it with the API that registered it. To take its features off first, set each to uninstalled in place of fleet.membership.")
	}
	if theirs := p.othersPart(h); len(theirs) > 0 && !p.Desired.Overwrite {
		return cannotLeave(MembershipConflict, asker, "someone else set up "+strings.Join(theirs, "; ")).
			withFix("Set onConflict: overwrite in policy %s to unregister the cluster all the same, or remove those yourself.", asker)
	}
	if trouble := p.contestedFeature(); trouble != nil {
		return trouble
	}
	for _, spec := range h.toUninstall {
		if trouble := p.removalObstacle(spec, p.decideRemoval(spec)); trouble != nil {
			return trouble
		}
	}
	return nil
}

// contestedFeature says so when the policies disagree on a whole feature that the member has. One of them may
// say unmanaged or uninstalled, which decides whether it goes. A flaw in one of its settings decides nothing.
func (p *planner) contestedFeature() *problem {
	for _, def := range feature.All {
		if def.InstallsNothing(p.Observed.Specs[def.Name].Spec) && !p.removes(def) {
			continue
		}
		for _, flaw := range p.Desired.Flaws {
			if flaw.Field == featureField(def.Name) {
				return p.flawProblem(flaw)
			}
		}
	}
	return nil
}

func cannotLeave(reason Reason, policyID, cause string) *problem {
	return newProblem(reason, "Policy %s says fleet.membership: absent, and %s. Nothing is removed meanwhile.", policyID, cause)
}

// othersPart names what unregistering would delete that is not ours.
func (p *planner) othersPart(h holdings) []string {
	var parts []string
	if !p.member.ours() {
		parts = append(parts, "membership "+p.member.Name.String())
	}
	if len(h.othersFeatures) > 0 {
		parts = append(parts, list(h.othersFeatures))
	}
	if len(h.othersScopes) > 0 {
		parts = append(parts, "its bindings to "+list(h.othersScopes))
	}
	return parts
}

// planDeparture plans every step that is left. Each waits for all before it.
func (p *planner) planDeparture(h holdings) {
	featuresGone := true
	for _, spec := range h.toUninstall {
		def := spec.Feature
		status, trouble := p.planUninstall(def)
		if trouble != nil {
			status = status.stoppedBy(trouble)
		}
		p.report(trouble)
		p.Record.Features[def.Name] = status
		featuresGone = featuresGone && status.Outcome == Uninstalled
	}
	if p.isBlocked() {
		return // the places for the later steps go to another cluster
	}
	for _, b := range h.ownBindings {
		step := p.leavingStep(p.unbindingStep(b))
		step.waits = !featuresGone
		p.report(p.propose(step))
	}
	p.confirmUnbindings()
	if p.isBlocked() {
		return
	}
	step := p.leavingStep(p.unregisteringStep(h))
	step.waits = !featuresGone || len(h.ownBindings) > 0 || p.otherWriteMayLand(step.key())
	p.report(p.propose(step))
}

func (p *planner) isBlocked() bool {
	return slices.ContainsFunc(p.problems, func(trouble *problem) bool { return trouble.State == Blocked })
}

// otherWriteMayLand reports whether a write to anything else is still on its way.
func (p *planner) otherWriteMayLand(except attemptKey) bool {
	for key, a := range p.ledger.Attempts {
		if phase := a.phase(p.Now); key != except && (phase == running || phase == readingBack || phase == unanswered) {
			return true
		}
	}
	return false
}

func (p *planner) leavingStep(step Step) Step {
	step.carries = rollout.Changes{p.wordChange(membershipField)}
	step.watch.Leaves = true
	return step
}

// unregisteringStep undoes the registration through the API that made it.
//
// It has no membershipUID, on purpose. That is not sent: it only makes a write to a new membership count as a new write.
// Unregistering has to count across memberships, or a fight with a tool that registers the cluster again would have no limit.
func (p *planner) unregisteringStep(h holdings) Step {
	name, c := p.member.Name, p.Observed.Cluster
	effects := []string{"its workloads lose the fleet's identities"}
	if len(h.leftRunning) > 0 {
		effects = append(effects, "what runs of "+list(h.leftRunning)+" stays, with nobody managing it")
	}
	if len(h.othersScopes) > 0 {
		effects = append(effects, "someone else's bindings to "+list(h.othersScopes)+" are deleted")
	}
	step := Step{
		Action:     Unregister,
		Resource:   name.String(),
		Summary:    fmt.Sprintf("unregister %s from fleet %s: %s", name.ID, name.Fleet, strings.Join(effects, "; ")),
		Membership: name,
		overwrites: len(p.othersPart(h)) > 0,
	}
	if c.RegisteredByGKE && !p.member.ours() {
		step.Action = ClearFleetProject
		step.Resource = c.Name.String()
		step.Cluster = c.Name
	}
	return step
}

// departureEvidence is what one round of reads shows about a step of leaving, where the step's own
// subject cannot tell: the membership takes its specs and bindings with it.
func (p *planner) departureEvidence(w watch, e evidence) (_ evidence, decided bool) {
	switch {
	case p.hasLeft():
		e.known, e.inPlace = true, true
		return e, true
	case w.Action.unregisters():
		e.known = p.enrolling() && p.usableMembership() != nil
		return e, true
	default:
		// Nothing is known of what hangs on a membership that may be going, or has been replaced.
		wasUnregistered := slices.ContainsFunc(p.ledger.Watches, func(other watch) bool {
			return other.Action.unregisters() && !other.SentAt.Before(w.SentAt) && !p.ledger.wasNeverMade(other)
		})
		return e, wasUnregistered
	}
}
