package policy

import (
	"slices"
	"strings"

	"github.com/fleet-enroller/enroller/internal/feature"
)

func afterSchema() *node {
	name := &node{Kind: enumKind, prepare: func(_ *reader, _ *place, value any) any {
		if text, isText := value.(string); isText {
			return shortFeatureName(text)
		}
		return value
	}}
	n := &node{
		Kind: blockKind, Fields: map[string]*node{}, prepare: shortenFeatureKeys, refine: checkAfter,
		Description: "For a feature, the features that must be healthy before it is written.",
	}
	for _, d := range feature.All {
		name.Enum = append(name.Enum, string(d.Name))
		name.spell(string(d.Name), d.V1Key)
		n.Fields[string(d.Name)] = &node{Kind: listKind, set: true, Elem: name}
		n.spell(string(d.Name), d.V1Key)
	}
	return n
}

func checkAfter(r *reader, at *place, value any) any {
	order := orderOf(value)
	for _, d := range feature.All {
		if cycle := cycleFrom(order, d.Name); len(cycle) == 2 {
			r.fail(r.below(at, string(d.Name)), "a feature cannot come after itself: remove %s from this list", d.Name)
		} else if cycle != nil {
			r.fail(r.below(at, string(d.Name)), "these would wait for each other for good (%s): remove one step", strings.Join(cycle, " after "))
		}
	}
	return dropIfEmpty(r, at, value)
}

func orderOf(after any) map[feature.Name][]feature.Name {
	var order map[feature.Name][]feature.Name
	for name, list := range asMap(after) {
		for _, first := range asTexts(list) {
			if order == nil {
				order = map[feature.Name][]feature.Name{}
			}
			order[feature.Name(name)] = append(order[feature.Name(name)], feature.Name(first))
		}
	}
	return order
}

// cycleFrom returns a shortest way from start back to start, both included, or nil.
func cycleFrom(order map[feature.Name][]feature.Name, start feature.Name) []string {
	for ways := [][]string{{string(start)}}; len(ways) > 0; ways = ways[1:] {
		way := slices.Clip(ways[0])
		for _, next := range order[feature.Name(way[len(way)-1])] {
			if next == start {
				return append(way, string(next))
			}
			if !slices.Contains(way, string(next)) {
				ways = append(ways, append(way, string(next)))
			}
		}
	}
	return nil
}
