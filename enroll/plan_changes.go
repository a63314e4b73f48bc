package enroll

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/memberspec"
	"github.com/fleet-enroller/enroller/internal/rollout"
)

// This file says which policies' changes each kind of step carries.

// mostChangesFromPolicy bounds the size of the rollouts' state. Those beyond it in one write count as one change.
const mostChangesFromPolicy = 48

// asWritten digests a field's value as a policy has it. It is empty if the policy does not set the
// field, or no longer applies to the cluster.
func (in *Input) asWritten(policyID string, field feature.Path) string {
	for _, p := range slices.Concat(in.Selection.Enforced, in.Selection.Frozen) {
		if p.ID == policyID {
			return p.ValueDigest(field)
		}
	}
	return ""
}

// ownerOf returns the policy that set the first of these fields that any did, or else the highest policy.
func (in *Input) ownerOf(fields ...feature.Path) string {
	for _, field := range fields {
		if source := in.sourceOf(field); source != "" {
			return source
		}
	}
	if len(in.Desired.Policies) == 0 {
		return ""
	}
	return in.Desired.Policies[0]
}

// settingChange is the change that gives a field the value that its policy wants. filled is that value for this cluster.
func (in *Input) settingChange(field feature.Path, filled any) rollout.Change {
	c := rollout.Change{Policy: in.ownerOf(field), Field: string(field)}
	c.Value = in.asWritten(c.Policy, field)
	if digest := feature.Digest(filled); digest != c.Value {
		c.Filled = digest
	}
	return c
}

func (in *Input) registrationChanges() rollout.Changes {
	var values []any
	for _, field := range []feature.Path{"fleet.project", "fleet.location", "fleet.membershipId"} {
		values = append(values, in.asWritten(in.Desired.Sources[field], field))
	}
	return rollout.Changes{{Policy: in.ownerOf("fleet.project"), Field: "fleet.membership", Value: feature.Digest(values...)}}
}

func (in *Input) issuerChange() rollout.Changes {
	const field = "fleet.workloadIdentity"
	askers := []feature.Path{field}
	for _, def := range feature.All {
		if def.NeedsWorkloadIdentity {
			askers = append(askers, featureField(def.Name))
		}
	}
	return rollout.Changes{{Policy: in.ownerOf(askers...), Field: field, Value: feature.Digest(true)}}
}

func (in *Input) enablingChange(name feature.Name) rollout.Changes {
	const field = "fleet.enableFeatures"
	return rollout.Changes{{Policy: in.ownerOf(field), Field: field, Value: feature.Digest(name)}}
}

func (in *Input) bindingChange() rollout.Changes {
	owner := in.ownerOf(scopesField)
	return rollout.Changes{{Policy: owner, Field: string(scopesField), Value: in.asWritten(owner, scopesField)}}
}

func unbindingChange(askedBy string) rollout.Changes {
	return rollout.Changes{{Policy: askedBy, Field: string(scopesField), Value: rollout.Dropped}}
}

func (in *Input) containerdChanges(missing []feature.Path) rollout.Changes {
	var changes rollout.Changes
	for _, path := range missing {
		value, _ := in.Desired.Cluster.ContainerdConfig.Get(path)
		changes = append(changes, in.settingChange(containerdField+"."+path, value))
	}
	return in.bounded(changes, containerdField)
}

// specChanges returns the changes in which a write differs from the member's live spec.
func (p *planner) specChanges(spec memberspec.Classified, decision memberspec.Decision) rollout.Changes {
	if p.Selection.Gate == nil && len(p.Selection.Frozen) == 0 {
		return nil // nothing asks whose the changes are
	}
	block := featureField(spec.Feature.Name)
	held, _ := spec.Held()
	// Only in these two cases is a fleet default's field a change of its own. In any other it comes with a policy's change.
	takesDefault := spec.Class == memberspec.Absent || p.followsChangedDefault(spec)
	var changes, implied rollout.Changes
	for _, path := range p.changedFields(spec, decision) {
		field := block + "." + path
		wanted, isWanted := spec.Wanted.Get(path)
		droppedBy := p.droppedBy(spec, path)
		switch {
		case isWanted && p.sourceOf(field) != "":
			changes = append(changes, p.settingChange(field, wanted))
		case droppedBy != "":
			// Whatever takes its place comes with the drop.
		case !takesDefault || slices.Contains(decision.Write.Implied, path) || slices.Contains(held.Implied, path):
			implied = append(implied, p.defaultChange(spec, decision, path))
		default:
			changes = append(changes, p.defaultChange(spec, decision, path))
		}
		if droppedBy != "" {
			changes = append(changes, rollout.Change{Policy: droppedBy, Field: string(field), Value: rollout.Dropped})
		}
	}
	// Fields that we add to make the others work are no change of their own, unless they are all there is.
	if len(changes) == 0 {
		changes = implied
	}
	return p.bounded(changes, block)
}

// changedFields adds, to the fields that can be read back, those that hold a secret which has changed.
func (p *planner) changedFields(spec memberspec.Classified, decision memberspec.Decision) []feature.Path {
	paths := slices.Clone(spec.ChangedBy(*decision.Write))
	held, _ := spec.Held()
	if decision.Write.Secrets == held.Secrets {
		return paths
	}
	leaves := spec.Wanted.Leaves()
	for _, path := range slices.Sorted(maps.Keys(leaves)) {
		alone := feature.Spec{}
		alone.Set(path, leaves[path])
		if len(alone.SecretRefs()) > 0 && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// droppedBy returns the policy that gave a field of our live spec its value and no longer sets it, or "".
func (p *planner) droppedBy(spec memberspec.Classified, path feature.Path) string {
	name := spec.Feature.Name
	field := featureField(name) + "." + path
	held, _ := spec.Held()
	if held.Want[path] == "" {
		return ""
	}
	setBy := p.featureLedger(name).SetBy[path]
	_, stillWanted := spec.Wanted.Get(path)
	switch {
	case setBy != "" && p.asWritten(setBy, field) == "":
		return setBy
	case stillWanted:
		return ""
	default:
		// Another policy has masked it, or a record of format 1 does not say where it came from.
		return p.ownerOf(featureField(name))
	}
}

// defaultChange is for a field that no policy sets. It belongs to the policy that has the member follow the
// fleet default, or else to the one that asks for the feature, or else to the one that registers the cluster.
func (p *planner) defaultChange(spec memberspec.Classified, decision memberspec.Decision, path feature.Path) rollout.Change {
	block := featureField(spec.Feature.Name)
	owner := p.ownerOf(block, "fleet.project")
	if p.followsChangedDefault(spec) {
		owner = p.ownerOf("followDefaults")
	}
	value, _ := decision.Spec.Get(path)
	return rollout.Change{Policy: owner, Field: string(block + "." + path), Value: feature.Digest(value), FromDefault: true}
}

// bounded keeps each policy's first changes, in the order of their fields, and folds any others into one.
// The folded change stands for the whole block as the policy has it, so any edit of the block makes it a new one.
// The kept ones are what still ties the write to a failure or a stage from before that edit, and to the
// smaller write of a cluster that has some of the values already.
func (in *Input) bounded(changes rollout.Changes, block feature.Path) rollout.Changes {
	var kept rollout.Changes
	for _, id := range changes.Policies() {
		own := changes.From(id)
		if len(own) > mostChangesFromPolicy {
			folded := in.foldedChange(id, block, own)
			slices.SortStableFunc(own, func(a, b rollout.Change) int { return cmp.Compare(a.Field, b.Field) })
			own = append(own[:mostChangesFromPolicy], folded)
		}
		kept = append(kept, own...)
	}
	return kept
}

// foldedChange stands for all of a policy's changes to a block. It is the same change on every cluster.
func (in *Input) foldedChange(policyID string, block feature.Path, changes rollout.Changes) rollout.Change {
	value := in.foldedValue(policyID, block)
	if slices.ContainsFunc(changes, func(c rollout.Change) bool { return c.FromDefault }) {
		value = in.foldedValueWithDefault(policyID, block)
	}
	return rollout.Change{Policy: policyID, Field: string(block), Value: value}
}

// foldedValue digests a whole block as a policy has it.
func (in *Input) foldedValue(policyID string, block feature.Path) string {
	return feature.Digest(in.asWritten(policyID, block))
}

// foldedValueWithDefault is foldedValue for a feature's block, some of whose fields come from the fleet default.
func (in *Input) foldedValueWithDefault(policyID string, block feature.Path) string {
	values := []any{in.asWritten(policyID, block)}
	for _, def := range feature.All {
		if featureField(def.Name) == block {
			values = append(values, in.Observed.Features[def.Name].Default)
		}
	}
	return feature.Digest(values...)
}

// isCurrentFold reports whether a change stands for a whole block, as that is now.
func (in *Input) isCurrentFold(c rollout.Change) bool {
	block := feature.Path(c.Field)
	return c.Value == in.foldedValue(c.Policy, block) || c.Value == in.foldedValueWithDefault(c.Policy, block)
}

// featureOf returns the feature that a change is to, and the field's path in its spec. For any other change it returns nil.
func featureOf(c rollout.Change) (*feature.Definition, feature.Path) {
	for _, def := range feature.All {
		if path, inFeature := strings.CutPrefix(c.Field, string(featureField(def.Name))+"."); inFeature {
			return def, feature.Path(path)
		}
	}
	return nil, ""
}

// stillWantedAmong returns those of the changes whose values the cluster is still meant to have.
func (in *Input) stillWantedAmong(changes rollout.Changes) rollout.Changes {
	return slices.DeleteFunc(slices.Clone(changes), func(c rollout.Change) bool { return !in.stillWants(c) })
}

// stillWants reports whether the cluster is still meant to have a change's value.
func (in *Input) stillWants(c rollout.Change) bool {
	def, path := featureOf(c)
	if def == nil || c.Value == rollout.Dropped {
		asWritten := cmp.Or(in.asWritten(c.Policy, feature.Path(c.Field)), rollout.Dropped)
		return c.Value == asWritten || in.isCurrentFold(c)
	}
	if wanted, isWanted := in.Desired.Features[def.Name].Get(path); isWanted {
		return feature.Digest(wanted) == c.Effective()
	}
	fromDefault, _ := in.Observed.Features[def.Name].Default.Get(path)
	return c.FromDefault && feature.Digest(fromDefault) == c.Value
}
