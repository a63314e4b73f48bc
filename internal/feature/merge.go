package feature

import (
	"maps"
	"slices"
)

// Merge lays over on top of base, field by field. Lists are replaced whole, and of two
// alternatives the one in over replaces the other.
func (d *Definition) Merge(base, over Spec) Spec {
	merged := base.Clone()
	leaves := over.Leaves()
	for _, path := range slices.Sorted(maps.Keys(leaves)) {
		for _, rival := range d.Rivals(path) {
			merged.Delete(rival)
		}
		merged.Set(path, leaves[path])
	}
	return merged
}

// Rivals returns the fields that cannot be set together with path.
func (d *Definition) Rivals(path Path) []Path {
	var rivals []Path
	for _, pair := range d.alternatives {
		for i, side := range pair {
			if path.Within(side) {
				rivals = append(rivals, pair[1-i])
			}
		}
	}
	return rivals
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
