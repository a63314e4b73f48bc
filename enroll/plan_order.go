package enroll

import (
	"fmt"
	"slices"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// featureOrder puts each feature after those that it waits for. Layering has left no cycle.
func (in *Input) featureOrder() []*feature.Definition {
	var order []*feature.Definition
	seen := map[feature.Name]bool{}
	var add func(*feature.Definition)
	add = func(def *feature.Definition) {
		if seen[def.Name] {
			return
		}
		seen[def.Name] = true
		for _, earlier := range in.Desired.After[def.Name] {
			add(feature.Lookup(string(earlier)))
		}
		order = append(order, def)
	}
	for _, def := range feature.All {
		add(def)
	}
	return order
}

// awaited reports whether any feature waits for this one.
func (in *Input) awaited(name feature.Name) bool {
	for _, earlier := range in.Desired.After {
		if slices.Contains(earlier, name) {
			return true
		}
	}
	return false
}

// outOfTurn says why a feature may not be written yet: one that it comes after is not healthy.
func (p *planner) outOfTurn(name feature.Name) *problem {
	for _, earlier := range p.Desired.After[name] {
		var health feature.Health
		switch {
		case p.member != nil && p.optsOutOf(earlier) && !p.hasFeature(earlier):
			asker := p.sourceOf(featureField(earlier))
			return newProblem(FeatureOrder, "%s waits for %s, which the cluster does not have, and which policy %s leaves unmanaged.", name, earlier, asker).
				withFix("Set %s up yourself, or write after: {%s: []} in policy %s.", earlier, name, asker)
		case p.plansFor(earlier):
			// It was planned before this one, so the record has its health.
			health = p.Record.Features[earlier].Health
		case p.member != nil && !p.hasFeature(earlier):
			return newProblem(FeatureOrder, "%s waits for %s, which the cluster does not have.", name, earlier).
				withFix("Add %s to the policy's features, or take it out of after.", earlier)
		default:
			health, _ = p.health(earlier)
		}
		awaitsItsOwnTurn := p.plansFor(earlier) && p.Record.Features[earlier].Reason == FeatureOrder
		if !isWorking(health) || awaitsItsOwnTurn || p.yetToBeTurnedOn(earlier) {
			return p.awaitingHealth(name, earlier)
		}
	}
	return nil
}

// awaitingHealth is the problem of a feature that waits for an earlier one. It has a fix only if waiting will not help.
func (p *planner) awaitingHealth(name, earlier feature.Name) *problem {
	trouble := newProblem(FeatureOrder, "%s waits until %s is healthy.", name, earlier)
	trouble.awaits = earlier
	if p.member == nil || !p.failsWithNoWriteDue(earlier) {
		return trouble
	}
	def := feature.Lookup(string(earlier))
	return trouble.withFix("%s is not becoming healthy. Repair it, correct its settings, or take it out of after. For Google's account, run gcloud container fleet %s describe --project %s.",
		def.Title, def.Command, p.Observed.Fleet.ID)
}

// failsWithNoWriteDue reports whether a feature is in error or overdue, and no write of ours is about to change that.
func (p *planner) failsWithNoWriteDue(name feature.Name) bool {
	status := p.Record.Features[name]
	if p.plansFor(name) && status.Outcome != Unmanaged {
		writeDue := status.Outcome == Pending || status.Reason == RolloutPending
		return !writeDue && status.Failing()
	}
	// Nothing times a feature that is not ours, so its deadline runs from when the cluster began to wait.
	wasWaiting := p.Last.ClusterID == p.clusterID() && p.Last.Reason == FeatureOrder
	overdue := wasWaiting && p.Now.Sub(p.Last.StateSince) >= HealthDeadline
	health, _ := p.health(name)
	return overdue || health == feature.Error
}

// hasFeature reports whether the member has a spec for the feature, other than one that turns it off.
func (p *planner) hasFeature(name feature.Name) bool {
	return feature.Lookup(string(name)).Position(p.Observed.Specs[name].Spec) != feature.Off
}

// yetToBeTurnedOn reports whether the policies want a feature on, and the member's spec does not say so
// yet. Such a feature can be healthy, but only in the sense that it is off as that spec asks.
func (p *planner) yetToBeTurnedOn(name feature.Name) bool {
	def := feature.Lookup(string(name))
	wantedOn := p.names(name) && !p.uninstalls(name) && def.Position(p.wantedOrDefault(name)) == feature.On
	live := p.Observed.Specs[name]
	return wantedOn && def.Position(live.Spec) != feature.On && !live.State.IsInstalled()
}

func (p *planner) warnOfDefaultOutOfOrder(name feature.Name) {
	earlier := p.Desired.After[name]
	isGiven := !p.uninstalls(name) && !p.optsOutOf(name)
	if len(earlier) > 0 && isGiven && len(p.Observed.Features[name].Default) > 0 {
		p.warn(fmt.Sprintf("Fleet %s has a default for %s, which Google can apply before %s is healthy. Remove the default to keep the order.",
			p.Observed.Fleet.ID, name, list(earlier)))
	}
}
