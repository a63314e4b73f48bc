package policy

import (
	"slices"
	"strings"

	"github.com/fleet-enroller/enroller/internal/feature"
)

func afterSchema() *node {
	earlier := &node{Kind: enumKind, prepare: shortenFeatureValue}
	after := &node{
		Kind: blockKind, Fields: map[string]*node{}, prepare: shortenFeatureKeys, check: checkAfter,
		Description: "For a feature, the features that must be healthy before it is written.",
	}
	for _, def := range feature.All {
		name := string(def.Name)
		earlier.Enum = append(earlier.Enum, name)
		earlier.addSpellings(name, def.V1Key)
		after.Fields[name] = &node{Kind: listKind, set: true, Elem: earlier}
		after.addSpellings(name, def.V1Key)
	}
	return after
}

func checkAfter(r *reader, at *place, value any) any {
	order := asOrder(value)
	for _, def := range feature.All {
		field := r.below(at, string(def.Name))
		cycle := cycleFrom(order, def.Name)
		switch {
		case slices.Contains(order[def.Name], def.Name):
			r.fail(field, "a feature cannot come after itself: remove %s from this list", def.Name)
		case cycle != nil:
			r.fail(field, "these would wait for each other for good (%s): remove one step", spellCycle(cycle))
		}
	}
	return dropIfEmpty(r, at, value)
}

func afterPath(name feature.Name) feature.Path { return feature.Path("after").Child(string(name)) }

// asOrder reads a clean after block. It returns nil if no feature waits for another.
func asOrder(after any) map[feature.Name][]feature.Name {
	order := map[feature.Name][]feature.Name{}
	for key, list := range asMap(after) {
		name := feature.Name(key)
		for _, earlier := range asTexts(list) {
			order[name] = append(order[name], feature.Name(earlier))
		}
	}
	if len(order) == 0 {
		return nil
	}
	return order
}

// orderAsBlock gives every feature its list, since a policy may set an empty one to override another policy.
func orderAsBlock(order map[feature.Name][]feature.Name) map[string]any {
	block := map[string]any{}
	for _, def := range feature.All {
		block[string(def.Name)] = order[def.Name]
	}
	return block
}

// cycleFrom returns a shortest chain by which start waits for itself, with start at both ends, or nil.
func cycleFrom(order map[feature.Name][]feature.Name, start feature.Name) []feature.Name {
	queue := [][]feature.Name{{start}}
	for len(queue) > 0 {
		chain := queue[0]
		queue = queue[1:]
		for _, next := range order[chain[len(chain)-1]] {
			longer := append(slices.Clone(chain), next)
			if next == start {
				return longer
			}
			if !slices.Contains(chain, next) {
				queue = append(queue, longer)
			}
		}
	}
	return nil
}

// spellCycle reads like "a after b after a".
func spellCycle(cycle []feature.Name) string {
	var names []string
	for _, name := range cycle {
		names = append(names, string(name))
	}
	return strings.Join(names, " after ")
}
