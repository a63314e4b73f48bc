package memberspec

import (
	"maps"
	"slices"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// Outcome says how a member's spec comes to be as it is. The values are those that records show.
type Outcome string

// The outcomes.
const (
	Applied          Outcome = "Applied"
	SyncedToDefault  Outcome = "SyncedToDefault"
	CoveredByDefault Outcome = "CoveredByDefault"
	AlreadySet       Outcome = "AlreadySet"
	Conflict         Outcome = "Conflict"
)

// Remark is something that a person may want to know about a spec that needs no write. The values
// are reasons that records show.
type Remark string

// The remarks.
const (
	DefaultChanged     Remark = "DefaultChanged"
	DiffersFromDefault Remark = "DiffersFromDefault"
)

// Options are what the policies allow.
type Options struct {
	// Overwrite lets the policies win over someone else's settings.
	Overwrite bool
	// FollowDefault moves a member to a fleet default that has changed.
	FollowDefault bool
	// KeepRepairs leaves a member alone when someone has taken the wanted settings off it.
	KeepRepairs bool
}

// Decision is what to do about one feature on one member.
type Decision struct {
	// Outcome holds already if Write is nil, and otherwise once the write has landed.
	Outcome Outcome
	Remark  Remark
	// Write is what to remember of the write when it is sent. Spec is the spec that it leads to, and Why its cause.
	Write *Write
	Spec  feature.Spec
	Why   string
	// Memory is what to remember from now on, whether or not the write is sent.
	Memory Memory
}

// Decide says what to write, if anything.
func Decide(c Classified, options Options) Decision {
	var d Decision
	switch c.Class {
	case Absent:
		d = c.decideAbsent()
	case Theirs:
		d = c.decideTheirs(options)
	default:
		d = c.decideInheritedOrOurs(options)
	}
	if options.KeepRepairs && c.undone() {
		return c.leave(Conflict, "")
	}
	return d
}

func (c Classified) decideAbsent() Decision {
	if c.defaultHasWanted() {
		return c.sync("it has not reached this cluster")
	}
	return c.apply(c.Default, c.fleetDefault, "the cluster has no settings yet")
}

func (c Classified) decideTheirs(options Options) Decision {
	switch {
	case len(c.Wanted) == 0 && !c.liveIsDefault():
		return c.leave(AlreadySet, DiffersFromDefault)
	case c.liveHasWanted():
		return c.leave(AlreadySet, "")
	case options.Overwrite:
		return c.apply(c.Live, c.fleetDefault, "onConflict is overwrite")
	default:
		return c.leave(Conflict, "")
	}
}

func (c Classified) decideInheritedOrOurs(options Options) Decision {
	var remark Remark
	if c.DefaultChanged() {
		if options.FollowDefault && len(c.Default) > 0 {
			return c.followDefault()
		}
		remark = DefaultChanged
	}
	if c.Class == Inherits && c.liveHasWanted() {
		return c.leave(CoveredByDefault, remark)
	}
	start := c.liveWithoutDroppedFields()
	if c.defaultHasWanted() && c.syncWouldGive(c.Feature.Merge(start, c.Wanted)) {
		return c.sync("it now has what the policies want")
	}
	d := c.apply(start, c.base, c.whyItDiffers())
	d.Remark = remark
	return d
}

func (c Classified) whyItDiffers() string {
	switch {
	case c.Class == Inherits:
		return "the fleet default lacks what the policies want"
	case c.laterWriteWasLost():
		return "an earlier write was lost"
	default:
		return "the policies changed"
	}
}

// followDefault starts again from the new fleet default, keeping the running version and the
// fields that other people added.
func (c Classified) followDefault() Decision {
	const why = "the fleet default changed, and followDefaults is on"
	added := c.fieldsOthersAdded()
	start := c.Feature.Merge(c.Default, added)
	syncIsSafe := c.Class == Inherits || c.syncWouldGive(start)
	if c.defaultHasWanted() && len(added) == 0 && syncIsSafe {
		return c.sync(why)
	}
	version := c.Feature.Version
	if running := c.Live.Text(version); running != "" && start.Text(version) == "" {
		start.Set(version, running)
	}
	return c.apply(start, c.fleetDefault, why)
}

func (c Classified) liveHasWanted() bool { return c.Feature.Has(c.live, c.wanted) }

// defaultHasWanted is never true where the policies name a secret, since Hub does not show the default's.
func (c Classified) defaultHasWanted() bool {
	return len(c.Default) > 0 && c.Feature.Has(c.fleetDefault, c.wanted) && len(c.Wanted.SecretRefs()) == 0
}

// laterWriteWasLost reports whether the live spec has gone back to an older write of ours.
func (c Classified) laterWriteWasLost() bool {
	latest := &c.Memory.Writes[len(c.Memory.Writes)-1]
	return latest != c.held && latest.Confirmed
}

// undone reports whether what is wanted was once read back, and is no longer there.
func (c Classified) undone() bool {
	if c.Class == Absent || c.liveHasWanted() {
		return false
	}
	return slices.ContainsFunc(c.Memory.Writes, func(w Write) bool { return w.Confirmed && maps.Equal(w.Want, c.wanted) })
}

// syncWouldGive reports whether syncing to the fleet default gives the same as writing spec, without
// an upgrade that nobody asked for.
func (c Classified) syncWouldGive(spec feature.Spec) bool {
	version := c.Feature.Version
	if c.fleetDefault[version] == "" && c.Memory.Pinned {
		return false
	}
	fields := c.Feature.Fields(spec)
	if c.held != nil && c.held.Want[version] != "" {
		// The running version came from a policy, so it may give way to the default's.
		fields[version] = c.fleetDefault[version]
	}
	return c.Feature.Same(fields, c.fleetDefault)
}

// leave decides to write nothing.
func (c Classified) leave(outcome Outcome, remark Remark) Decision {
	return Decision{Outcome: outcome, Remark: remark, Memory: c.Memory}
}

// sync decides to have Hub copy the fleet default.
func (c Classified) sync(why string) Decision {
	w := Write{Sync: true, Want: c.wanted, Spec: c.fleetDefault, Base: c.fleetDefault}
	return Decision{Outcome: SyncedToDefault, Write: &w, Spec: c.Default, Why: why, Memory: c.Memory}
}

// apply decides to write the wanted fields over start, unless the live spec already is the result.
// base is the fleet default that start was built on.
func (c Classified) apply(start feature.Spec, base feature.Fields, why string) Decision {
	spec, w := c.compose(start, base)
	changesFields := len(w.Changed) > 0
	if c.Class == Inherits && !changesFields && w.Secrets == "" {
		// With a blank origin the same spec would count as inherited again, and be written for ever.
		return c.leave(CoveredByDefault, DefaultChanged)
	}
	if c.Class != Ours || changesFields || w.Secrets != c.held.Secrets {
		return Decision{Outcome: Applied, Write: &w, Spec: spec, Why: why, Memory: c.Memory}
	}
	// There is nothing to send, but which fields are ours may have changed.
	d := c.leave(Applied, "")
	sameOwnership := maps.Equal(w.Want, c.held.Want) && maps.Equal(base, c.held.Base)
	if !sameOwnership || !c.held.Confirmed || c.laterWriteWasLost() {
		w.Spec = c.live
		w.Confirmed = true
		d.Memory = c.Memory.With(w)
	}
	return d
}
