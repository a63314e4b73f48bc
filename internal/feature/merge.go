package feature

import (
	"fmt"
	"maps"
	"slices"
)

// Alternative is a field or block that cannot be set together with another. With a Value, only that value of the field cannot.
type Alternative struct {
	Path  Path
	Value any
}

// Covers reports whether a field with this value is, or is part of, the alternative.
func (a Alternative) Covers(path Path, value any) bool {
	if a.Value != nil {
		return path == a.Path && value == a.Value
	}
	return path.Within(a.Path)
}

// IsIn reports whether a spec sets the alternative.
func (a Alternative) IsIn(spec Spec) bool {
	value, set := spec.Get(a.Path)
	return set && a.Covers(a.Path, value)
}

// String spells the alternative for people.
func (a Alternative) String() string {
	if a.Value == nil {
		return a.Path.String()
	}
	return fmt.Sprintf("%s: %v", a.Path, a.Value)
}

// Merge lays over on top of base, field by field. Lists are replaced whole, and of two
// alternatives the one in over replaces the other.
func (d *Definition) Merge(base, over Spec) Spec {
	merged := base.Clone()
	leaves := over.Leaves()
	for _, path := range slices.Sorted(maps.Keys(leaves)) {
		for _, rival := range d.Rivals(path, leaves[path]) {
			if rival.IsIn(merged) {
				merged.Delete(rival.Path)
			}
		}
		merged.Set(path, leaves[path])
	}
	return merged
}

// Alternatives returns the pairs that cannot be set together.
func (d *Definition) Alternatives() [][2]Alternative { return d.alternatives }

// Rivals returns what cannot be set together with a field that has this value.
func (d *Definition) Rivals(path Path, value any) []Alternative {
	var rivals []Alternative
	for _, pair := range d.alternatives {
		for i, side := range pair {
			if side.Covers(path, value) {
				rivals = append(rivals, pair[1-i])
			}
		}
	}
	return rivals
}

// ChoosesVersion reports whether a spec names a version, or asks for automatic upgrades in its place.
func (d *Definition) ChoosesVersion(spec Spec) bool {
	return spec.Text(d.Version) != "" || d.UpgradesItself(spec)
}

// DecidesVersion reports whether a field with this value is the version, or its alternative.
func (d *Definition) DecidesVersion(path Path, value any) bool {
	isAlternative := slices.ContainsFunc(d.Rivals(d.Version, nil), func(rival Alternative) bool { return rival.Covers(path, value) })
	return path == d.Version || isAlternative
}

// UpgradesItself reports whether a spec has the alternative to a version.
func (d *Definition) UpgradesItself(spec Spec) bool {
	return slices.ContainsFunc(d.Rivals(d.Version, nil), func(rival Alternative) bool { return rival.IsIn(spec) })
}

// Sendable returns spec as it may be written: without fields that the server no longer accepts,
// and with those that the settings would do nothing without.
func (d *Definition) Sendable(spec Spec) Spec {
	out := spec.Clone()
	for _, path := range d.refused {
		out.Delete(path)
	}
	d.dropEmpty("", out)
	if d.complete != nil {
		d.complete(out)
	}
	return out
}

// dropEmpty removes the empty maps under block that say nothing.
func (d *Definition) dropEmpty(at Path, block map[string]any) {
	for key, value := range block {
		if child, ok := value.(map[string]any); ok {
			d.dropEmpty(at.Child(key), child)
			if len(child) == 0 && !d.isMeaningfulWhenEmpty(at.Child(key)) {
				delete(block, key)
			}
		}
	}
}
