package enroll

import (
	"maps"
	"slices"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// class says whose a member's live spec is.
type class int

const (
	absent class = iota
	inherits
	ours
	theirs
)

// specs holds one feature's wanted, default and live specs for one member.
type specs struct {
	def       *feature.Definition
	mem       *featureMemory
	want      feature.Spec
	fleet     feature.Spec
	live      MemberFeature
	newMember bool

	wantFields, fleetFields, liveFields feature.Fields

	class class
	// held is the write of ours that the live spec holds, and base the default that it was built on.
	held *write
	base feature.Fields
	// landed is the outcome of a write that this observation confirmed.
	landed Outcome
}

func newSpecs(def *feature.Definition, want, fleet feature.Spec, live MemberFeature, mem *featureMemory, newMember bool) *specs {
	return &specs{
		def: def, mem: mem, want: want, fleet: fleet, live: live, newMember: newMember,
		wantFields: def.Fields(want), fleetFields: def.Fields(fleet), liveFields: def.Fields(live.Spec),
	}
}

// classify decides whose the live spec is, and reports whether it shows our latest write.
func (s *specs) classify(a *attempt) (confirmed bool) {
	if len(s.live.Spec) == 0 {
		s.class = absent
		return false
	}
	inherited := s.inherits()
	if n := len(s.mem.Writes); n > 0 && !s.mem.Writes[n-1].Confirmed {
		w := &s.mem.Writes[n-1]
		// A write that changes only a secret shows nothing, so its operation has to vouch for it.
		vouched := len(w.Changed) > 0 || a != nil && !a.DoneAt.IsZero()
		if w.Sync && inherited && s.showsDefault(w) || !w.Sync && vouched && s.shows(w) {
			w.Confirmed, w.Spec, confirmed = true, s.liveFields, true
			if s.landed = Applied; w.Sync {
				s.landed = SyncedToDefault
			}
		}
	}
	if inherited {
		s.noteInherited()
		return confirmed
	}
	s.class = theirs
	if s.held = s.findOurs(); s.held != nil {
		s.class, s.base = ours, s.held.Base
		if version := s.def.Version; s.held.Want[version] != "" || s.held.Confirmed && s.held.Spec[version] != s.liveFields[version] {
			s.mem.Pinned = true
		}
	} else {
		s.mem.Pinned = s.liveFields[s.def.Version] != ""
	}
	return confirmed
}

func (s *specs) inherits() bool {
	switch s.live.Origin {
	case "FLEET", "FLEET_OUT_OF_SYNC":
		return true
	case "USER":
		return false
	}
	if s.isDefault() || s.mem.Inherited != nil && maps.Equal(s.liveFields, s.mem.Inherited) {
		return true
	}
	if len(s.mem.Base) > 0 && s.def.Same(s.liveFields, s.mem.Base) {
		return true // only the version, or what the server fills in, has moved
	}
	// The default may have changed since it was copied: by our sync, or late onto a new member.
	return slices.ContainsFunc(s.mem.Writes, func(w write) bool {
		return (w.Sync || s.newMember) && len(w.Base) > 0 && s.def.Same(s.liveFields, w.Base)
	})
}

func (s *specs) isDefault() bool { return len(s.fleet) > 0 && s.def.Same(s.liveFields, s.fleetFields) }

func (s *specs) showsDefault(w *write) bool { return s.isDefault() || s.def.Same(s.liveFields, w.Base) }

func (s *specs) noteInherited() {
	s.class = inherits
	switch {
	case s.isDefault():
		s.mem.Base = s.fleetFields
	case s.mem.Base == nil || !s.def.Same(s.liveFields, s.mem.Base):
		s.mem.Base = s.liveFields
	}
	s.mem.Inherited, s.base = s.liveFields, s.mem.Base
	s.mem.Pinned = s.base[s.def.Version] != ""
}

// shows reports whether the live spec has both what w set and what it took away.
func (s *specs) shows(w *write) bool {
	if !s.def.Has(s.liveFields, w.Want) {
		return false
	}
	return !slices.ContainsFunc(s.def.Differences(s.liveFields, w.Spec), func(path feature.Path) bool {
		_, wanted := w.Want[path]
		return !wanted && slices.Contains(w.Changed, path) && w.Spec[path] == "" && s.liveFields[path] != ""
	})
}

// findOurs returns the write of ours that the live spec holds, or nil. An older one means that
// later writes were lost, as when another tool writes back what it read before them.
func (s *specs) findOurs() *write {
	writes := s.mem.Writes
	usable := func(w *write) bool { return !w.Sync && (w.Confirmed || len(w.Changed) > 0) }
	for i := len(writes) - 1; i >= 0; i-- {
		if w := &writes[i]; usable(w) && s.def.Same(s.liveFields, w.Spec) && s.def.Has(s.liveFields, w.Want) {
			return w
		}
	}
	// Others may have added fields. But one that a later write of ours set must not have been touched.
	laterFields := feature.Fields{}
	for i := len(writes) - 1; i >= 0; i-- {
		w := &writes[i]
		touched := slices.ContainsFunc(s.def.Differences(s.liveFields, w.Spec), func(path feature.Path) bool { return laterFields[path] != "" })
		if usable(w) && !touched && (w.Confirmed && s.def.Has(s.liveFields, w.Want) || s.shows(w)) {
			return w
		}
		if w.Confirmed {
			maps.Copy(laterFields, w.Want)
			if w.Sync {
				maps.Copy(laterFields, w.Spec)
			}
		}
	}
	return nil
}

// undone reports whether what is wanted was once read back, and is no longer there.
func (s *specs) undone() bool {
	return s.class != absent && !s.def.Has(s.liveFields, s.wantFields) &&
		slices.ContainsFunc(s.mem.Writes, func(w write) bool { return w.Confirmed && maps.Equal(w.Want, s.wantFields) })
}

// settle returns the outcome to record: the one already there, for as long as nothing changes.
func (s *specs) settle(outcome Outcome) Outcome {
	digest := feature.Digest(s.liveFields, s.wantFields)
	switch {
	case s.landed != "":
		outcome = s.landed
	case s.mem.Settled == digest:
		outcome = s.mem.Outcome
	}
	s.mem.Outcome, s.mem.Settled = outcome, digest
	return outcome
}
