package enroll

import (
	"fmt"
	"slices"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/memberspec"
)

// optionsAfterOmission says why the policies may have stopped naming what the member has: by a rollback
// to target, or because a policy has gone. target is zero if they want nothing that it has had in health.
//
// Deleting, turning off or narrowing a policy is no rollback, unless the member never became healthy
// with that policy's source, and has an earlier one to go back to.
func (p *planner) optionsAfterOmission(spec memberspec.Classified, target goodSpec) memberspec.Options {
	def := spec.Feature
	goesBack := target.Spec != nil && !def.Same(spec.LiveFields(), target.Spec)
	if !p.sourcePolicyGone(spec) {
		if goesBack {
			return memberspec.Options{RollbackTo: target.Spec}
		}
		return memberspec.Options{}
	}
	neverHealthy := target.ReplacedAt.IsZero()
	if goesBack && neverHealthy && def.HasSource(target.Spec) {
		return memberspec.Options{RollbackTo: target.Spec}
	}
	return memberspec.Options{SourcePolicyGone: true}
}

// sourcePolicyGone reports whether a policy that gave the member its source, or turned the feature on, no longer applies to it.
func (p *planner) sourcePolicyGone(spec memberspec.Classified) bool {
	def := spec.Feature
	decisive := def.Fields(def.Switch(spec.Live)).Paths()
	if source, has := def.SourceOf(spec.Live); has {
		decisive = []feature.Path{source.Address}
	}
	setBy := p.featureLedger(def.Name).SetBy
	return slices.ContainsFunc(decisive, func(path feature.Path) bool {
		return setBy[path] != "" && !slices.Contains(p.Desired.Policies, setBy[path])
	})
}

// remarkOn spells out a remark that its name alone does not explain.
func remarkOn(spec memberspec.Classified, decision memberspec.Decision) string {
	if decision.Remark != memberspec.SourceKept {
		return ""
	}
	def := spec.Feature
	kept := "stays on"
	if source, has := def.SourceOf(spec.Live); has {
		kept = "keeps its source, " + clip(spec.Live.Show(source.Address), longestValue)
	}
	return fmt.Sprintf("%s %s, though the policies no longer say so. To change that, give it a source or turn it off in a policy.", def.Title, kept)
}
