package enroll

import (
	"slices"

	"github.com/fleet-enroller/enroller/internal/memberspec"
	"github.com/fleet-enroller/enroller/policy"
)

// This file keeps the planner from writing for a frozen policy. frozen.go says what that is.

func (in *Input) isFrozen(policyID string) bool {
	return slices.ContainsFunc(in.Selection.Frozen, func(p *policy.Policy) bool { return p.ID == policyID })
}

// heldByDryRun says so when a step carries a change of a frozen policy.
func (in *Input) heldByDryRun(step Step) *problem {
	owners := step.carries.Policies()
	at := slices.IndexFunc(owners, in.isFrozen)
	if at < 0 {
		return nil
	}
	return newProblem(PolicyInDryRun, "The write to %s would apply policy %s, which is now a dry run.", step.brief().Summary, owners[at]).
		withFix(frozenFix, owners[at])
}

const frozenFix = "Policy %s is a dry run, but was enforced here. Set it to enforce again, or to off to let the other policies take over."

// flawProblem says so when a flaw comes from a frozen policy, since editing a dry run would not mend that.
func (in *Input) flawProblem(flaw policy.Flaw) *problem {
	trouble := flawProblem(flaw)
	if at := slices.IndexFunc(flaw.Policies, in.isFrozen); at >= 0 {
		return trouble.withFix(frozenFix, flaw.Policies[at])
	}
	return trouble
}

// concernsOnlyFrozen reports whether all that a member's spec lacks is what frozen policies had set.
func (p *planner) concernsOnlyFrozen(spec memberspec.Classified, decision memberspec.Decision) bool {
	if len(p.Selection.Frozen) == 0 {
		return false
	}
	owners := p.ownersOfDifference(spec, decision)
	others := slices.DeleteFunc(slices.Clone(owners), p.isFrozen)
	return len(owners) > 0 && len(others) == 0
}

// ownersOfDifference returns the policies on whose account a spec is to be written, or is a conflict.
func (p *planner) ownersOfDifference(spec memberspec.Classified, decision memberspec.Decision) []string {
	block := featureField(spec.Feature.Name)
	switch {
	case decision.Write != nil:
		return p.specChanges(spec, decision).Policies()
	case decision.Outcome != memberspec.Conflict:
		return nil
	case spec.TurnedOffByHand():
		return []string{p.sourceOf(block)}
	}
	var owners []string
	for _, path := range spec.Missing() {
		owners = append(owners, p.sourceOf(block+"."+path))
	}
	return owners
}
