package policy

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/fleet-enroller/enroller/internal/feature"
)

var featureResource = regexp.MustCompile(`^(?://gkehub\.googleapis\.com/)?projects/([^/]+)/locations/global/features/([^/]+)$`)

func featuresSchema(api map[string]*node) *node {
	n := &node{
		Kind: blockKind, Fields: map[string]*node{}, prepare: shortenFeatureKeys, refine: checkFeatures,
		Description: "Each feature's settings for the member, as the Hub API spells them. {} means the fleet default.",
	}
	for _, d := range feature.All {
		schema := api[string(d.Name)]
		// A whole feature's end of life is no fault in a policy, and has no fix there. Its description tells of it.
		schema.Deprecated = false
		n.Fields[string(d.Name)] = schema
		n.spell(string(d.Name), d.V1Key)
	}
	// The old block gets a warning of its own when it is carried over.
	api[string(feature.ConfigManagement)].Fields["policyController"].Deprecated = false
	return n
}

func shortFeatureName(name string) string {
	if found := featureResource.FindStringSubmatch(strings.ToLower(trim(name))); found != nil {
		return found[2]
	}
	return name
}

func shortenFeatureKeys(r *reader, at *place, value any) any {
	entries, ok := r.entries(at, value)
	if !ok {
		return nil
	}
	for i := range entries {
		entries[i].key = shortFeatureName(entries[i].key)
	}
	return entries
}

// warnOfOtherProjects notes a full feature name whose project is not the fleet's, since only the name's end is used.
func (r *reader) warnOfOtherProjects(fleetProject string) {
	for _, d := range feature.All {
		at := r.places["features."+string(d.Name)]
		if at == nil {
			continue
		}
		if found := featureResource.FindStringSubmatch(strings.ToLower(trim(at.typed[len(at.typed)-1]))); found != nil && found[1] != fleetProject {
			r.warn(at, "the project in this name, %s, does not choose the fleet; fleet.project does: set that, or write just %s", quote(found[1]), d.Name)
		}
	}
}

func checkFeatures(r *reader, at *place, value any) any {
	features := asMap(value)
	r.carryOverPolicyController(at, features)
	for _, d := range feature.All {
		spec, here := feature.Spec(asMap(features[string(d.Name)])), r.below(at, string(d.Name))
		leaves, fields := spec.Leaves(), d.Fields(d.Sendable(spec))
		paths := slices.Sorted(maps.Keys(leaves))
		if one, other := firstRivals(d, paths); one != "" {
			r.fail(r.below(here, other.Keys()...), "%s and %s cannot be set together: keep one", one, other)
		}
		for _, path := range paths {
			if field := r.below(here, path.Keys()...); asMap(leaves[path]) != nil && !fields.Under(path) && !r.broken[field.path] {
				r.warn(field, "this block is empty and sets nothing: add a field, or remove it")
			}
		}
	}
	return dropIfEmpty(r, at, features)
}

// firstRivals returns two alternatives that are both among the sorted paths of one feature.
func firstRivals(d *feature.Definition, paths []feature.Path) (one, other feature.Path) {
	for _, path := range paths {
		for _, rival := range d.Rivals(path) {
			if slices.ContainsFunc(paths, func(p feature.Path) bool { return p.Within(rival) }) {
				sides := d.Rivals(rival)
				return sides[slices.IndexFunc(sides, path.Within)], rival
			}
		}
	}
	return "", ""
}

// carryOverPolicyController moves configmanagement.policyController, which Hub refuses, to its own feature.
func (r *reader) carryOverPolicyController(at *place, features map[string]any) {
	const from, to = string(feature.ConfigManagement), string(feature.PolicyController)
	config := asMap(features[from])
	old := feature.Spec(asMap(config["policyController"]))
	if old == nil {
		return
	}
	at = r.below(at, from, "policyController")
	r.warn(at, "Hub no longer accepts this block, so its settings are carried over to features.%s: move them there", to)
	if delete(config, "policyController"); len(config) == 0 {
		delete(features, from) // left empty, it would ask for Config Sync's fleet default
	}
	if len(old) == 0 {
		return
	}
	spec := feature.Spec(asMap(features[to]))
	if spec != nil && len(spec) == 0 && !r.broken["features."+to] {
		r.fail(at, "features.%s asks for the fleet default, and this block sets fields of its own: keep one", to)
		return
	}
	spec, leaves := spec.Clone(), old.Leaves()
	for _, oldPath := range slices.Sorted(maps.Keys(leaves)) {
		path, value := modernSetting(oldPath, leaves[oldPath])
		if have, set := spec.Get(path); set && asMap(value) == nil && !sameValue(have, value) {
			r.fail(r.below(at, oldPath.Keys()...), "this disagrees with features.%s.%s: keep one", to, path)
			continue
		}
		spec.Set(path, value)
	}
	features[to] = map[string]any(spec)
}

func modernSetting(old feature.Path, value any) (feature.Path, any) {
	const hub = "policyControllerHubConfig."
	choose := func(ifTrue, ifFalse string) string {
		if value == true {
			return ifTrue
		}
		return ifFalse
	}
	switch old {
	case "enabled":
		return hub + "installSpec", choose("INSTALL_SPEC_ENABLED", "INSTALL_SPEC_NOT_INSTALLED")
	case "templateLibraryInstalled":
		return hub + "policyContent.templateLibrary.installation", choose("ALL", "NOT_INSTALLED")
	}
	return hub + old, value
}
