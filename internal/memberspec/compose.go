package memberspec

import (
	"slices"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// draft is a spec that the member could be given, with what to remember of it.
type draft struct {
	spec  feature.Spec
	write Write
	// keeps says that it has a source or switch which neither the policies nor the fleet default give any more.
	keeps bool
}

// compose lays the wanted fields over start, which was built on the fleet default base. Every spec that
// is written, or that a sync is to give, comes from here, so the rules in guard.go hold for all.
func (c Classified) compose(start feature.Spec, base feature.Fields, options Options) draft {
	def := c.Feature
	merged := def.Switched(def.Merge(start, c.Wanted), c.Wanted)
	merged = def.Merge(c.sourceToBringBack(merged, options), merged)
	kept := c.partToKeep(merged, options)
	merged = def.Merge(def.Merge(merged, kept), c.Wanted)
	merged = def.WithOwnSourceFields(merged, c.Wanted, c.Live, c.earlierRepository(options), c.Default)
	merged = c.withVersion(merged, options)

	spec := def.Sendable(merged)
	w := Write{Want: c.wanted, Spec: def.Fields(spec), Base: base, Secrets: c.wantedSecrets()}
	asMerged, keptFields := def.Fields(merged), def.Fields(kept)
	for _, path := range w.Spec.Paths() {
		switch {
		case c.wanted[path] != "":
			// It is in Want.
		case c.wasSetByPolicy(path) && (keptFields[path] != "" || c.isStillKept(path, w.Spec)):
			w.Kept = append(w.Kept, path)
		case asMerged[path] == "" || keptFields[path] != "" && c.base[path] == c.live[path]:
			w.Implied = append(w.Implied, path)
		}
	}
	if w.Secrets == "" && len(w.Kept) > 0 {
		w.Secrets = c.held.Secrets // they are in what was kept
	}
	w.Changed = c.changedBy(w.Spec)
	return draft{spec: spec, write: w, keeps: len(kept) > 0 || len(w.Kept) > 0}
}

func (c Classified) wantedSecrets() string {
	if refs := c.Wanted.SecretRefs(); len(refs) > 0 {
		return feature.Digest(refs)
	}
	return ""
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
