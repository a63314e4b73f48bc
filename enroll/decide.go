package enroll

import (
	"maps"
	"slices"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// decision is what to do about one feature on one member. With no write, the outcome already holds.
type decision struct {
	outcome Outcome
	reason  Reason
	why     string
	write   *write
	spec    feature.Spec
}

// decide is the table in docs/architecture.md: the first row that fits.
func (s *specs) decide(overwrite, follow bool) decision {
	fleetHasIt := len(s.fleet) > 0 && s.def.Has(s.fleetFields, s.wantFields) && len(s.want.SecretRefs()) == 0
	liveHasIt := s.def.Has(s.liveFields, s.wantFields)

	switch s.class {
	case absent:
		if fleetHasIt {
			return s.sync("it has not reached this cluster")
		}
		return s.apply(s.fleet, s.fleetFields, "the cluster has no settings yet")
	case theirs:
		switch {
		case liveHasIt && len(s.want) == 0 && !s.isDefault():
			return decision{outcome: AlreadySet, reason: DiffersFromDefault}
		case liveHasIt:
			return decision{outcome: AlreadySet}
		case overwrite:
			return s.apply(s.live.Spec, s.fleetFields, "onConflict is overwrite")
		}
		return decision{outcome: Conflict}
	}

	var reason Reason
	if s.defaultChanged() {
		reason = DefaultChanged
		if follow && len(s.fleet) > 0 {
			return s.follow(fleetHasIt)
		}
	}
	if s.class == inherits && liveHasIt {
		return decision{outcome: CoveredByDefault, reason: reason}
	}
	start := s.withoutDropped()
	if fleetHasIt && s.wouldBeDefault(s.def.Merge(start, s.want)) {
		return s.sync("it now has what the policies want")
	}
	why := "the policies changed"
	if s.class == inherits {
		why = "the fleet default lacks what the policies want"
	} else if s.lostWrite() {
		why = "an earlier write was lost"
	}
	d := s.apply(start, s.base, why)
	d.reason = reason
	return d
}

func (s *specs) lostWrite() bool {
	last := &s.mem.Writes[len(s.mem.Writes)-1]
	return last != s.held && last.Confirmed
}

func (s *specs) defaultChanged() bool {
	if s.class == inherits {
		return !s.isDefault()
	}
	return !s.def.Same(s.base, s.fleetFields)
}

// wouldBeDefault reports whether syncing gives the same as writing spec, without an upgrade that nobody asked for.
func (s *specs) wouldBeDefault(spec feature.Spec) bool {
	fields := s.def.Fields(spec)
	if version := s.def.Version; s.fleetFields[version] == "" && s.mem.Pinned {
		return false
	} else if s.held != nil && s.held.Want[version] != "" {
		fields[version] = s.fleetFields[version]
	}
	return s.def.Same(fields, s.fleetFields)
}

// withoutDropped returns the live spec with each field that the policies no longer set put back to
// the fleet default's value, or unset. The running version stays, since omitting it upgrades.
func (s *specs) withoutDropped() feature.Spec {
	spec := s.live.Spec.Clone()
	if s.held == nil {
		return spec
	}
	dropped := slices.DeleteFunc(slices.Concat(s.held.Want.Paths(), s.implied()), func(path feature.Path) bool {
		return s.wantFields[path] != "" || path == s.def.Version
	})
	for _, path := range dropped {
		value, inDefault := s.fleet.Get(path)
		if _, isBlock := value.(map[string]any); !inDefault {
			spec.Delete(path)
		} else if !isBlock {
			spec.Set(path, value)
		}
	}
	// An alternative of which nothing is left gives way to the default's.
	left := s.def.Fields(spec)
	for _, path := range dropped {
		for _, rival := range s.def.Rivals(path) {
			side := s.def.Rivals(rival)[0]
			if s.wantFields.Under(side) || slices.ContainsFunc(left.Paths(), func(p feature.Path) bool { return p.Within(side) && !s.def.ServerFilled(left, p) }) {
				continue
			}
			spec.Delete(side)
			if value, ok := s.fleet.Get(rival); ok {
				spec.Set(rival, value)
			}
		}
	}
	return spec
}

// implied returns the fields that we added to make the policies' fields work. One that someone has
// changed since, as by suspending Policy Controller, is theirs.
func (s *specs) implied() []feature.Path {
	return slices.DeleteFunc(slices.Clone(s.held.Implied), func(path feature.Path) bool {
		return !s.def.Holds(s.liveFields, path, s.held.Spec[path])
	})
}

// displaced reports whether path belongs to an alternative that the default has moved away from.
func (s *specs) displaced(path feature.Path) bool {
	return slices.ContainsFunc(s.def.Rivals(path), func(rival feature.Path) bool {
		side := s.def.Rivals(rival)[0]
		return s.base.Under(side) && s.fleetFields.Under(rival) && !s.wantFields.Under(side)
	})
}

// follow plans as if the spec were absent, keeping the running version and what others added.
func (s *specs) follow(fleetHasIt bool) decision {
	const why = "the fleet default changed, and followDefaults is on"
	added := feature.Spec{}
	if s.held != nil {
		for path, value := range s.live.Spec.Leaves() {
			have := s.liveFields[path]
			if have != "" && have != s.base[path] && s.held.Want[path] == "" && !slices.Contains(s.implied(), path) &&
				path != s.def.Version && !s.def.ServerFilled(s.liveFields, path) && !s.displaced(path) {
				added.Set(path, value)
			}
		}
	}
	start := s.def.Merge(s.fleet, added)
	if fleetHasIt && len(added) == 0 && (s.class == inherits || s.wouldBeDefault(start)) {
		return s.sync(why)
	}
	if running := s.live.Spec.Text(s.def.Version); running != "" && start.Text(s.def.Version) == "" {
		start.Set(s.def.Version, running)
	}
	return s.apply(start, s.fleetFields, why)
}

func (s *specs) sync(why string) decision {
	return decision{
		outcome: SyncedToDefault, why: why, spec: s.fleet,
		write: &write{Sync: true, Want: s.wantFields, Spec: s.fleetFields, Base: s.fleetFields},
	}
}

// apply writes the wanted fields over start, unless the live spec already is the result.
func (s *specs) apply(start feature.Spec, base feature.Fields, why string) decision {
	merged := s.def.Merge(start, s.want)
	spec := s.def.Sendable(merged)
	w := write{Want: s.wantFields, Spec: s.def.Fields(spec), Base: base}
	if refs := s.want.SecretRefs(); len(refs) > 0 {
		w.Secrets = feature.Digest(refs)
	}
	asMerged := s.def.Fields(merged)
	for _, path := range w.Spec.Paths() {
		if asMerged[path] == "" {
			w.Implied = append(w.Implied, path)
		}
	}
	w.Changed = slices.DeleteFunc(s.def.Differences(s.liveFields, w.Spec), func(path feature.Path) bool {
		return w.Spec[path] != "" && s.def.Holds(s.liveFields, path, w.Spec[path])
	})
	if s.class == absent {
		w.Changed = w.Spec.Paths()
	}
	if s.class == inherits && len(w.Changed) == 0 && w.Secrets == "" {
		// With a blank origin the same spec would count as inherited again, and be written for ever.
		return decision{outcome: CoveredByDefault, reason: DefaultChanged}
	}
	if s.held == nil || len(w.Changed) > 0 || w.Secrets != s.held.Secrets {
		return decision{outcome: Applied, why: why, spec: spec, write: &w}
	}
	// Nothing to send, but which fields are ours may have changed.
	if !maps.Equal(w.Want, s.held.Want) || !maps.Equal(base, s.held.Base) || !s.held.Confirmed || s.lostWrite() {
		w.Spec, w.Confirmed = s.liveFields, true
		s.mem.remember(w)
	}
	return decision{outcome: Applied}
}
