package memberspec

import (
	"slices"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// This file holds what an omission may not do: take a source away, turn a feature off, or change its version.

// partToKeep returns the part of the live spec that has to be laid over merged for the feature to go on running.
func (c Classified) partToKeep(merged feature.Spec, options Options) feature.Spec {
	def := c.Feature
	if def.Position(c.Live) == feature.Off || c.mayTurnOff(options) {
		return nil
	}
	kept := feature.Spec{}
	if source, has := def.SourceOf(c.Live); has && c.sourceStays(source, merged, options) {
		kept = source.Of(c.Live)
	}
	next := def.Merge(merged, kept)
	if def.Position(def.Sendable(next)) == feature.Off {
		kept = def.Merge(kept, def.Switch(c.Live))
	}
	return kept
}

// mayTurnOff is true where somebody has asked for that: a policy, a fleet default that the member is to be given, or a rollback.
func (c Classified) mayTurnOff(options Options) bool {
	takesDefault := c.asksForDefault() || c.follows(options)
	byDefault := takesDefault && c.Feature.TurnsOff(c.Default)
	byRollback := options.RollbackTo != nil && c.Feature.PositionOf(options.RollbackTo) == feature.Off
	return c.Feature.TurnsOff(c.Wanted) || byDefault || byRollback
}

// sourceStays reports whether the live source has to stay in place of whatever merged has.
func (c Classified) sourceStays(live feature.Source, merged feature.Spec, options Options) bool {
	choosesAnother := slices.ContainsFunc(c.Feature.Sources(), func(s feature.Source) bool {
		return s.Path != live.Path && c.wanted.Under(s.Path)
	})
	rolledBack := options.RollbackTo != nil && !c.Feature.HasSource(options.RollbackTo)
	if c.namesSource() || choosesAnother || rolledBack {
		return false
	}
	if _, replaced := c.Feature.SourceOf(merged); !replaced {
		return true
	}
	// An edit that drops the address gives the member the fleet default's. A policy that goes away does not.
	return options.SourcePolicyGone && !c.asksForDefault()
}

// namesSource reports whether the policies set a source's address, even to an empty list.
func (c Classified) namesSource() bool {
	return slices.ContainsFunc(c.Feature.Sources(), func(s feature.Source) bool { return c.wanted[s.Address] != "" })
}

// sourceToBringBack returns a source for a spec of ours that has none: the one that a rollback goes back to, or else
// the fleet default's, when the policies have just stopped turning the feature off, or begun to ask for the default.
func (c Classified) sourceToBringBack(merged feature.Spec, options Options) feature.Spec {
	def := c.Feature
	_, hasSource := def.SourceOf(merged)
	_, runsOne := def.SourceOf(c.Live)
	if runsOne && options.RollbackTo == nil {
		return nil // partToKeep decides about that
	}
	if c.held == nil || hasSource || def.TurnsOff(c.Wanted) || c.namesSource() {
		return nil
	}
	from := options.RollbackTo.Spec()
	nowAsksForDefault := c.asksForDefault() && len(c.held.Want) > 0
	if options.RollbackTo == nil && (nowAsksForDefault || def.TurnsOff(c.held.Want.Spec())) {
		from = c.Default
	}
	source, found := def.SourceOf(from)
	if !found {
		return nil
	}
	return source.Of(from)
}

// earlierRepository returns the spec that a rollback goes back to, if the member has left that spec's repository since.
func (c Classified) earlierRepository(options Options) feature.Spec {
	earlier := options.RollbackTo.Spec()
	source, _ := c.Feature.SourceOf(earlier)
	stayed := c.live[source.Address] != "" && !source.Differs(earlier, c.Live)
	if stayed || c.follows(options) {
		return nil
	}
	return earlier
}

// withVersion returns merged with the version that the member is to have. Omitting it would upgrade, so
// the running one stays unless the policies choose, or a default that is followed has changed its choice.
func (c Classified) withVersion(merged feature.Spec, options Options) feature.Spec {
	def := c.Feature
	if def.ChoosesVersion(c.Wanted) {
		return merged
	}
	if c.follows(options) && c.defaultChoseAnotherVersion() {
		return merged
	}
	if def.UpgradesItself(c.Live) && def.UpgradesItself(merged) {
		merged = merged.Clone()
		merged.Delete(def.Version) // Hub may show one, but refuses both
		return merged
	}
	if c.Memory.Version == "" {
		return merged
	}
	running := feature.Spec{}
	running.Set(def.Version, c.Memory.Version)
	return def.Merge(merged, running)
}

func (c Classified) defaultChoseAnotherVersion() bool {
	def, before := c.Feature, c.base.Spec()
	sameVersion := c.Default.Text(def.Version) == before.Text(def.Version)
	sameChoice := sameVersion && def.UpgradesItself(c.Default) == def.UpgradesItself(before)
	return def.ChoosesVersion(c.Default) && !sameChoice
}

// syncKeepsVersion reports whether Hub's copy of the fleet default would have the version that a draft has. For a
// default without one, Hub picks its latest. That is known only of a member for which it has just done so.
func (c Classified) syncKeepsVersion(next draft) bool {
	path := c.Feature.Version
	if next.write.Spec[path] == c.fleetDefault[path] {
		return true
	}
	return c.fleetDefault[path] == "" && c.JoinedLately && !c.Memory.Pinned
}
