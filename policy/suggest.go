package policy

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
)

// homes gives the paths at which each folded field name belongs.
var homes = sync.OnceValue(func() map[string][]string {
	paths := map[string][]string{}
	documentSchema().walk("", func(path string, n *node) {
		if path == "after" || n.Deprecated || strings.Contains(path+".", ".policyController.") {
			return // nothing should be steered to these
		}
		for spelling, name := range n.spellings {
			if field := n.Fields[name]; field != nil && !field.OutputOnly && name != "policyController" {
				paths[spelling] = append(paths[spelling], joinPath(path, name))
			}
		}
	})
	return paths
})

// switches says what to write instead of enabled, a name that many unrelated blocks have.
var switches = map[string]string{
	"":                          "set mode to enforce, dryRun or off",
	"fleet":                     "remove it, since a cluster that matches is always registered",
	"features.configmanagement": "move it to features.configmanagement.configSync.enabled",
	"features.identityservice":  "remove it, and give authMethods, or write {} for the fleet default",
	"features.servicemesh":      "set management to automatic or manual",
	"features.policycontroller": "set policyControllerHubConfig.installSpec to enabled or not_installed",

	"features.policycontroller.policyControllerHubConfig": "set installSpec to enabled or not_installed",
}

// unknownField says what the author probably meant by a key that block n lacks.
func (r *reader) unknownField(n *node, at *place, e entry) {
	field := at.field(trim(e.key), e.typed)
	if len(r.report.Errors) == maxIssues {
		r.fail(field, "unknown field")
		return
	}
	near, elsewhere := nearest(e.key, n.spellings), closestHomes(at.path, e.key)
	head, _, dotted := strings.Cut(e.key, ".")
	switch {
	case strings.HasPrefix(fold(e.key), "node") && mentions(e.value, "containerdconfig", 0):
		r.fail(field, "containerdConfig would have no effect under %s: move it to cluster.containerdConfig", quote(e.key))
	case switches[at.path] != "" && slices.Contains([]string{"enabled", "enable", "disabled"}, fold(e.key)):
		r.fail(field, "there is no such switch here: %s", switches[at.path])
	case near != "" && elsewhere != "":
		r.fail(field, "unknown field here: did you mean %s? Otherwise move it to %s", near, elsewhere)
	case elsewhere != "":
		r.fail(field, "this field is in the wrong place: move it to %s", elsewhere)
	case dotted && n.spellings[fold(head)] != "":
		r.fail(field, "a field's name cannot be a path: make %s a map, and put the rest inside it", n.spellings[fold(head)])
	case near != "":
		r.fail(field, "unknown field: did you mean %s?", near)
	default:
		settable := slices.DeleteFunc(n.names(), func(name string) bool { return n.Fields[name].OutputOnly || n.Fields[name].Deprecated })
		r.fail(field, "unknown field: remove it, or use %s", either(settable))
	}
}

// closestHomes lists where key belongs, keeping the places that share the most with path.
func closestHomes(path, key string) string {
	var best []string
	most, here := 0, strings.Split(path, ".")
	for _, home := range homes()[fold(key)] {
		shared, there := 0, strings.Split(home, ".")
		for shared < min(len(here), len(there)) && here[shared] == there[shared] {
			shared++
		}
		if shared > most {
			most, best = shared, nil
		}
		if shared == most {
			best = append(best, home)
		}
	}
	slices.SortStableFunc(best, func(a, b string) int { return strings.Count(a, ".") - strings.Count(b, ".") })
	return either(best[:min(len(best), 3)])
}

func mentions(value any, folded string, depth int) bool {
	if depth > maxDepth {
		return false
	}
	for key, child := range asMap(value) {
		if fold(key) == folded || mentions(child, folded, depth+1) {
			return true
		}
	}
	return strings.Contains(fold(asText(value)), folded) ||
		slices.ContainsFunc(asList(value), func(item any) bool { return mentions(item, folded, depth+1) })
}

// nearest returns the name whose folded spelling is closest to typed, or "" if none is close.
func nearest(typed string, spellings map[string]string) string {
	typed = fold(typed)
	if typed == "" || len(typed) > 100 {
		return ""
	}
	best, least := "", max(2, len(typed)/3)+1
	for _, spelling := range slices.Sorted(maps.Keys(spellings)) {
		distance := levenshtein.ComputeDistance(typed, spelling)
		if min(len(typed), len(spelling)) >= 4 && (strings.Contains(spelling, typed) || strings.Contains(typed, spelling)) {
			distance = min(distance, 2)
		}
		if distance < least && distance < len(typed) {
			best, least = spellings[spelling], distance
		}
	}
	return best
}
