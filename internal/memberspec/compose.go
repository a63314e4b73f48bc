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
	// In each Merge, the second spec wins.
	asWanted := def.Switched(def.Merge(start, c.Wanted), c.Wanted)
	// A source that is brought back fills a gap, so everything else wins over it.
	withSource := def.Merge(c.sourceToBringBack(asWanted, options), asWanted)
	// What is kept wins over the fleet default, but not over the policies.
	kept := c.partToKeep(withSource, options)
	running := def.Merge(withSource, def.Merge(kept, c.Wanted))
	// Only now is the repository known, and so which revision and credentials belong with it.
	ofOneRepository := def.WithOwnSourceFields(running, c.Wanted, c.Live, c.earlierRepository(options), c.Default)
	versioned := c.withVersion(ofOneRepository, options)
	spec := def.Sendable(versioned)

	w := Write{Want: c.wanted, Spec: def.Fields(spec), Base: base, Secrets: c.wantedSecrets()}
	w.Kept, w.Implied = c.keptAndImplied(w.Spec, def.Fields(versioned), def.Fields(kept))
	if w.Secrets == "" && len(w.Kept) > 0 {
		w.Secrets = c.held.Secrets // they are in what was kept
	}
	w.Changed = c.changedBy(w.Spec)
	return draft{spec: spec, write: w, keeps: len(kept) > 0 || len(w.Kept) > 0}
}

// keptAndImplied sorts out the fields of a write that are there only so that the feature runs. One that a policy
// once set is kept for good. Any other is implied, and gives way to a fleet default that has a value for it.
func (c Classified) keptAndImplied(sent, beforeCompleting, keptNow feature.Fields) (kept, implied []feature.Path) {
	for _, path := range sent.Paths() {
		isKept := keptNow[path] != ""
		keptFromPolicy := c.wasSetByPolicy(path) && (isKept || c.isStillKept(path, sent))
		keptFromDefault := isKept && c.base[path] == c.live[path]
		addedToComplete := beforeCompleting[path] == ""
		switch {
		case c.wanted[path] != "":
			// It is in Want.
		case keptFromPolicy:
			kept = append(kept, path)
		case keptFromDefault || addedToComplete:
			implied = append(implied, path)
		}
	}
	return kept, implied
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
