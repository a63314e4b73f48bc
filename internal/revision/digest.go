package revision

import "github.com/fleet-enroller/enroller/internal/feature"

// Digest changes when a revision goes live, or a rollout is paused or halted. It stays the same while rollouts merely go on.
func (c *Catalog) Digest() string {
	type standing struct {
		Revision       int64
		Paused, Halted bool
	}
	standings := map[string]standing{}
	for id, terms := range c.gates.For("").Terms {
		standings[id] = standing{Revision: terms.Revision, Paused: terms.Settings.Paused, Halted: terms.Halted}
	}
	return feature.Digest(standings)
}
