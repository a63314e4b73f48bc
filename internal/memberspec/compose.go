package memberspec

import (
	"slices"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// compose lays the wanted fields over start. It returns the spec to send, and what to remember of it.
func (c Classified) compose(start feature.Spec, base feature.Fields) (feature.Spec, Write) {
	merged := c.Feature.Merge(start, c.Wanted)
	spec := c.Feature.Sendable(merged)
	w := Write{Want: c.wanted, Spec: c.Feature.Fields(spec), Base: base}
	if refs := c.Wanted.SecretRefs(); len(refs) > 0 {
		w.Secrets = feature.Digest(refs)
	}
	asMerged := c.Feature.Fields(merged)
	for _, path := range w.Spec.Paths() {
		if asMerged[path] == "" {
			w.Implied = append(w.Implied, path)
		}
	}
	w.Changed = c.changedBy(w.Spec)
	return spec, w
}

// changedBy returns the fields of the live spec that writing spec would change.
func (c Classified) changedBy(spec feature.Fields) []feature.Path {
	if c.Class == Absent {
		return spec.Paths()
	}
	return slices.DeleteFunc(c.Feature.Differences(c.live, spec), func(path feature.Path) bool {
		return spec[path] != "" && c.Feature.Holds(c.live, path, spec[path])
	})
}

// liveWithoutDroppedFields returns the live spec with each field that the policies no longer set
// put back to the fleet default's value, or unset.
func (c Classified) liveWithoutDroppedFields() feature.Spec {
	spec := c.Live.Clone()
	dropped := c.droppedFields()
	for _, path := range dropped {
		value, inDefault := c.Default.Get(path)
		_, isBlock := value.(map[string]any)
		switch {
		case !inDefault:
			spec.Delete(path)
		case !isBlock:
			spec.Set(path, value)
		}
	}
	// When nothing is left of one of two alternatives, such as git and oci, the default's takes its place.
	left := c.Feature.Fields(spec)
	for _, path := range dropped {
		for _, other := range c.Feature.Rivals(path) {
			own := c.alternativeTo(other)
			if c.wanted.Under(own) || c.setsAnythingUnder(left, own) {
				continue
			}
			spec.Delete(own)
			if value, inDefault := c.Default.Get(other); inDefault {
				spec.Set(other, value)
			}
		}
	}
	return spec
}

// droppedFields returns the fields that we set and the policies no longer do. The version is never
// among them, since omitting it upgrades.
func (c Classified) droppedFields() []feature.Path {
	if c.held == nil {
		return nil
	}
	ours := slices.Concat(c.held.Want.Paths(), c.impliedFields())
	return slices.DeleteFunc(ours, func(path feature.Path) bool {
		return c.wanted[path] != "" || path == c.Feature.Version
	})
}

// impliedFields returns the fields that we added to make the policies' fields work. One that someone
// has changed since, as by suspending Policy Controller, is theirs.
func (c Classified) impliedFields() []feature.Path {
	return slices.DeleteFunc(slices.Clone(c.held.Implied), func(path feature.Path) bool {
		return !c.Feature.Holds(c.live, path, c.held.Spec[path])
	})
}

// setsAnythingUnder leaves out of account the values that the server fills in.
func (c Classified) setsAnythingUnder(fields feature.Fields, parent feature.Path) bool {
	for path := range fields {
		if path.Within(parent) && !c.Feature.ServerFilled(fields, path) {
			return true
		}
	}
	return false
}

// alternativeTo returns the other of two alternatives.
func (c Classified) alternativeTo(one feature.Path) feature.Path { return c.Feature.Rivals(one)[0] }

// fieldsOthersAdded returns the part of our live spec that came from neither us, the fleet default nor the server.
func (c Classified) fieldsOthersAdded() feature.Spec {
	added := feature.Spec{}
	if c.held == nil {
		return added
	}
	implied := c.impliedFields()
	for path, value := range c.Live.Leaves() {
		fromDefault := c.live[path] == c.base[path]
		fromUs := c.held.Want[path] != "" || slices.Contains(implied, path)
		fromServer := path == c.Feature.Version || c.Feature.ServerFilled(c.live, path)
		if c.live[path] == "" || fromDefault || fromUs || fromServer || c.defaultMovedAwayFrom(path) {
			continue
		}
		added.Set(path, value)
	}
	return added
}

// defaultMovedAwayFrom reports whether path belongs to an alternative that the fleet default has
// given up for the other one, and that no policy asks for.
func (c Classified) defaultMovedAwayFrom(path feature.Path) bool {
	return slices.ContainsFunc(c.Feature.Rivals(path), func(other feature.Path) bool {
		own := c.alternativeTo(other)
		return c.base.Under(own) && c.fleetDefault.Under(other) && !c.wanted.Under(own)
	})
}
