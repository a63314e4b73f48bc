package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// setting is one value that one policy wants. A block is taken apart into its fields, but a list is one
// setting, and so is an empty block.
type setting struct {
	path           feature.Path
	value          any
	hasPlaceholder bool
	// featurePath is features.NAME if the setting is for a feature, and is otherwise empty.
	featurePath feature.Path
	// alternatives lists the fields that cannot be set together with this one, such as oci for git.
	alternatives []feature.Path
}

// wantsFleetDefault reports whether the setting is a feature's {}.
func (s *setting) wantsFleetDefault() bool { return s.path == s.featurePath }

// masks returns the paths under which the setting hides whatever lower priorities want.
func (s *setting) masks() []feature.Path {
	if s.wantsFleetDefault() {
		return []feature.Path{s.path}
	}
	return s.alternatives
}

// valueFor returns the setting's value for one cluster. Its error continues a sentence about the field.
func (s *setting) valueFor(subject *Subject) (any, error) {
	if !s.hasPlaceholder {
		return s.value, nil
	}
	value, unfilled := fillPlaceholders(s.value, subject)
	if unfilled != "" {
		return nil, unfilledError(unfilled)
	}
	if check := layeredFieldAt(s.path).checkFilled; check != nil {
		return check(asText(value))
	}
	return value, nil
}

// settingsOf takes the layered fields of a clean document apart, in the order of their paths.
func settingsOf(clean map[string]any) []setting {
	layered := feature.Spec{}
	for _, key := range layeredKeys() {
		layered[key] = clean[key]
	}
	var settings []setting
	for path, value := range layered.Leaves() {
		s := setting{path: path, value: value, hasPlaceholder: hasPlaceholder(value)}
		if path.Within("features") {
			def := feature.Lookup(path.Keys()[1])
			s.featurePath = featurePath(def.Name)
			s.alternatives = alternativesTo(def, path)
		}
		settings = append(settings, s)
	}
	slices.SortFunc(settings, func(a, b setting) int { return cmp.Compare(a.path, b.path) })
	return settings
}

func featurePath(name feature.Name) feature.Path { return feature.Path("features").Child(string(name)) }

// alternativesTo returns the fields that cannot be set together with one of a feature's.
// All paths are from the top of the policy.
func alternativesTo(def *feature.Definition, path feature.Path) []feature.Path {
	prefix := featurePath(def.Name) + "."
	inSpec := feature.Path(strings.TrimPrefix(string(path), string(prefix)))
	var alternatives []feature.Path
	for _, other := range def.Rivals(inSpec) {
		alternatives = append(alternatives, prefix+other)
	}
	return alternatives
}

// policySetting is a setting together with the policy that it comes from.
type policySetting struct {
	*setting
	policyID string
}

// policyIDs returns the policies that the settings come from, in order and each once.
func policyIDs(settings []policySetting) []string {
	var ids []string
	for _, s := range settings {
		ids = append(ids, s.policyID)
	}
	return sortedSet(ids)
}

// settingsWhere returns the settings for which keep is true.
func settingsWhere(settings []policySetting, keep func(policySetting) bool) []policySetting {
	var kept []policySetting
	for _, s := range settings {
		if keep(s) {
			kept = append(kept, s)
		}
	}
	return kept
}
