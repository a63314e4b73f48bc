package enroll

import (
	"slices"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/rollout"
)

// A witness is a cluster that has a change already, and is watched again because its soak was cut short.
// This file says what it can prove.

// witnessed returns those of a place's changes that the cluster has, and can prove for its stage.
func (p *planner) witnessed(place rollout.Place, has func(rollout.Change) bool) rollout.Changes {
	return slices.DeleteFunc(slices.Clone(place.Changes), func(c rollout.Change) bool {
		isInStage := place.Stages[c.Policy].Stage == p.Selection.Gate.Stages[c.Policy].Stage
		return !isInStage || !has(c)
	})
}

// witnessedSetting returns the watch for a witness's place that is about something without health, if the cluster has what the policies want of it.
func (p *planner) witnessedSetting(place rollout.Place) (watch, bool) {
	key := attemptKey(place.Key)
	if place.Kind != rollout.Witness || p.stillWanted[key] {
		return watch{}, false
	}
	step, found := p.stepToWitness(place)
	if !found {
		return watch{}, false
	}
	w := p.unwrittenWatch(place, key, step, p.witnessed(place, step.carries.HasValue))
	return w, len(w.Changes) > 0 && p.evidenceFor(w).inPlace
}

// stepToWitness returns the step that the policies would now have sent under a place, had the cluster needed it.
// It has only what a watch takes from a step.
func (p *planner) stepToWitness(place rollout.Place) (Step, bool) {
	switch {
	case p.leaving():
		// Having left vouches for each step on the way.
		return p.leavingStep(Step{Action: Unregister}), p.hasLeft()
	case p.handsOver():
		step := Step{Action: HandOver, carries: rollout.Changes{p.wordChange(membershipField)}}
		return step, string(step.key()) == place.Key
	}
	for _, step := range p.stepsWithoutHealth(place.Changes) {
		if string(step.key()) == place.Key {
			return step, true
		}
	}
	// Nothing lists the bindings that the policies do not want, so this one is known only by its key.
	unbinding := Step{Action: Unbind, carries: unbindingChange(place.Changes[0].Policy)}
	return unbinding, attemptKey(place.Key).isOf(Unbind)
}

// stepsWithoutHealth returns a step for each thing without health that an enrolled cluster may have been given.
// Labels and containerdConfig carry those of the tried changes that the policies still want.
func (p *planner) stepsWithoutHealth(tried rollout.Changes) []Step {
	standing := p.stillWantedAmong(tried)
	containerd := feature.Containerd.Fields(feature.Containerd.Sendable(p.Desired.Cluster.ContainerdConfig))
	steps := []Step{
		{Action: Register, carries: p.registrationChanges()},
		{Action: AddIssuer, carries: p.issuerChange()},
		{Action: SetLabels, carries: standing, watch: watched{MembershipLabels: p.Desired.Fleet.Labels}},
		{Action: UpdateContainerd, carries: standing, watch: watched{Values: valuesAt(containerd, containerd.Paths())}},
	}
	for _, def := range feature.All {
		steps = append(steps, Step{Action: EnableFeature, Feature: def.Name, carries: p.enablingChange(def.Name)})
	}
	for _, scope := range p.Desired.Fleet.Scopes {
		steps = append(steps, Step{Action: Bind, Resource: bindingName(p.memberName, scope), carries: p.bindingChange(), watch: watched{Scope: scope}})
	}
	return steps
}
