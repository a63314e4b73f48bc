package feature

import (
	"slices"

	"github.com/fleet-enroller/enroller/internal/repository"
)

// Source is a part of a spec that says where the feature gets its content. Without one the feature does nothing.
type Source struct {
	// Path is the whole part, and Address the field in it without which it leads nowhere.
	Path, Address Path

	// bound lists the fields that hold for one address only: its revision, directory and credentials.
	bound []Path
	// anywhere is a value of one of those that says nothing about any address.
	anywhere Alternative
	// layout is a field outside the part that says how to read the content.
	layout Path
}

// Sources returns the places where the feature can get its content.
func (d *Definition) Sources() []Source { return d.sources }

// SourceOf returns the source that a spec has an address for.
func (d *Definition) SourceOf(spec Spec) (_ Source, found bool) {
	for _, s := range d.sources {
		if hasValue(spec, s.Address) {
			return s, true
		}
	}
	return Source{}, false
}

// hasValue reports whether a spec has anything at or under a path that the server would keep.
func hasValue(spec Spec, parent Path) bool {
	for path, value := range spec.Leaves() {
		if !path.Within(parent) {
			continue
		}
		if text := encode(value); !isZero(text) && text != present {
			return true
		}
	}
	return false
}

// Of returns the source as a spec has it, with all that it needs to go on working.
func (s Source) Of(spec Spec) Spec {
	part := Spec{}
	for path, value := range spec.Leaves() {
		if path.Within(s.Path) || path == s.layout {
			part.Set(path, value)
		}
	}
	return part
}

// Binds reports whether a field with this value holds only for the address that it was given with.
func (s Source) Binds(path Path, value any) bool {
	return slices.Contains(s.bound, path) && !s.anywhere.Covers(path, value)
}

// Differs reports whether two specs both have an address for the source, and those lead to different repositories.
func (s Source) Differs(one, other Spec) bool {
	a, b := one.Text(s.Address), other.Text(s.Address)
	return a != "" && b != "" && !repository.Same(a, b)
}

// WithOwnSourceFields returns a merged spec without the fields that came with another repository than its own.
//
// Each field that is bound to a repository stays if it is wanted, or if the member has it for the same
// repository already. Otherwise it is taken from the first of others that has the same repository.
func (d *Definition) WithOwnSourceFields(merged, wanted, live Spec, others ...Spec) Spec {
	s, found := d.SourceOf(merged)
	if !found {
		return merged
	}
	fits := func(spec Spec) bool { return hasValue(spec, s.Path) && !s.Differs(merged, spec) }
	var donor Spec
	if at := slices.IndexFunc(others, fits); at >= 0 {
		donor = others[at]
	}
	out := merged.Clone()
	for _, path := range s.bound {
		value, _ := merged.Get(path)
		liveValue, _ := live.Get(path)
		_, isWanted := wanted.Get(path)
		unchanged := fits(live) && value == liveValue
		if isWanted || unchanged {
			continue
		}
		if own, given := donor.Get(path); given {
			out.Set(path, own)
		} else if s.Binds(path, value) {
			out.Delete(path)
		}
	}
	return out
}

// WithoutStrayFields leaves out what is wanted of a kind of source that has no address, where the member has
// another kind. A branch for git must not replace an OCI image with nothing.
func (d *Definition) WithoutStrayFields(wanted, live, fleetDefault Spec) Spec {
	own, found := d.SourceOf(live)
	if !found {
		own, found = d.SourceOf(fleetDefault)
	}
	out := wanted.Clone()
	for _, s := range d.sources {
		hasAddress := hasValue(wanted, s.Address) || hasValue(fleetDefault, s.Address)
		if found && s.Path != own.Path && !hasAddress {
			out.Delete(s.Path)
		}
	}
	return out
}
