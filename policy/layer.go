package policy

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/location"
)

// setting is one layered field of one policy.
type setting struct {
	path      feature.Path
	value     any
	templated bool
	feature   feature.Path   // features.NAME, if the field is or lies under it
	rivals    []feature.Path // the alternatives that it replaces
}

// masks reports whether the setting is a feature's {}.
func (s *setting) masks() bool { return s.path == s.feature }

func settingsOf(clean map[string]any) []setting {
	layered := feature.Spec{}
	for _, key := range []string{"fleet", "features", "cluster", "onConflict", "followDefaults", "after"} {
		layered[key] = clean[key]
	}
	var settings []setting
	for path, value := range layered.Leaves() {
		s := setting{path: path, value: value, templated: hasPlaceholder(value)}
		if keys := path.Keys(); keys[0] == "features" {
			s.feature = feature.Path("features").Child(keys[1])
			for _, rival := range feature.Lookup(keys[1]).Rivals(path[min(len(s.feature)+1, len(path)):]) {
				s.rivals = append(s.rivals, s.feature+"."+rival)
			}
		}
		settings = append(settings, s)
	}
	slices.SortFunc(settings, func(a, b setting) int { return cmp.Compare(a.path, b.path) })
	return settings
}

// claim is a policy's bid to decide a field.
type claim struct {
	*setting
	policy *Policy
}

// layering settles fields one priority at a time, highest first.
type layering struct {
	subject *Subject
	sources Sources
	values  feature.Spec // shaped like a policy
	setBy   map[feature.Path]string
	flaws   []Flaw
	decided map[feature.Path]bool // by a higher priority, even if as a flaw
	closed  []feature.Path        // masked features and replaced alternatives
}

// Layer returns what the policies together want for s. The caller has chosen them by mode and match.
// Their order makes no difference.
func Layer(matching []*Policy, s Subject, sources Sources) Desired {
	policies := slices.SortedFunc(slices.Values(matching), func(a, b *Policy) int {
		return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.ID, b.ID))
	})
	l := &layering{subject: &s, sources: sources, values: feature.Spec{}, setBy: map[feature.Path]string{}, decided: map[feature.Path]bool{}}
	var ids []string
	var claims []claim
	for i, p := range policies {
		ids = append(ids, p.ID)
		for j := range p.settings {
			claims = append(claims, claim{&p.settings[j], p})
		}
		if i == len(policies)-1 || policies[i+1].Priority != p.Priority {
			l.settlePriority(claims)
			claims = nil
		}
	}
	return l.desired(ids)
}

func (l *layering) settlePriority(claims []claim) {
	byPath := map[feature.Path][]claim{}
	var open []claim
	for _, c := range claims {
		if c.feature != "" {
			l.values.Set(c.feature, map[string]any{}) // even a feature with nothing but flaws has an entry
		}
		if !l.decided[c.path] && !slices.ContainsFunc(l.closed, c.path.Within) {
			open = append(open, c)
		}
	}
	for _, c := range l.withoutRivals(l.withoutContestedDefaults(open)) {
		byPath[c.path] = append(byPath[c.path], c)
	}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		l.settleField(path, byPath[path])
	}
	for _, c := range claims {
		l.decided[c.path] = true
		closes := c.rivals
		if c.masks() {
			closes = []feature.Path{c.path}
		}
		for _, path := range closes {
			if !slices.Contains(l.closed, path) {
				l.closed = append(l.closed, path)
			}
		}
	}
}

// withoutContestedDefaults flags each feature for which one policy wants the fleet default and another sets fields.
func (l *layering) withoutContestedDefaults(claims []claim) []claim {
	for _, d := range feature.All {
		path := feature.Path("features").Child(string(d.Name))
		masks := policiesOf(claims, func(c claim) bool { return c.path == path })
		fields := policiesOf(claims, func(c claim) bool { return c.feature == path && !c.masks() })
		if len(masks) > 0 && len(fields) > 0 {
			l.conflict(path, append(masks, fields...), fmt.Sprintf("%s wants the fleet default for %s, and %s sets its fields", masks[0], path, fields[0]))
			claims = slices.DeleteFunc(claims, func(c claim) bool { return c.feature == path })
		}
	}
	return claims
}

// withoutRivals flags alternatives that are both set.
func (l *layering) withoutRivals(claims []claim) []claim {
	var sides []feature.Path
	for _, c := range claims {
		sides = append(sides, c.rivals...)
	}
	slices.Sort(sides)
	for _, side := range slices.Compact(sides) {
		isFor := func(c claim) bool { return c.path.Within(side) }
		isAgainst := func(c claim) bool { return slices.Contains(c.rivals, side) }
		if one, other := slices.IndexFunc(claims, isFor), slices.IndexFunc(claims, isAgainst); one >= 0 && other >= 0 {
			involved := func(c claim) bool { return isFor(c) || isAgainst(c) }
			l.conflict(side, policiesOf(claims, involved), fmt.Sprintf("%s sets %s, and %s sets its alternative, %s",
				claims[one].policy.ID, side, claims[other].policy.ID, claims[one].rivals[0]))
			claims = slices.DeleteFunc(claims, involved)
		}
	}
	return claims
}

func policiesOf(claims []claim, keep func(claim) bool) []string {
	var ids []string
	for _, c := range claims {
		if keep(c) {
			ids = append(ids, c.policy.ID)
		}
	}
	return slices.Compact(ids)
}

func (l *layering) conflict(path feature.Path, ids []string, cause string) {
	slices.Sort(ids)
	l.flaws = append(l.flaws, Flaw{
		Kind: Conflict, Field: path, Policies: slices.Compact(ids),
		Message: cause + ", at the same priority: make them agree, or give one a higher priority",
	})
}

func (l *layering) settleField(path feature.Path, claims []claim) {
	values := make([]any, len(claims))
	for i, c := range claims {
		var problem string
		if values[i], problem = l.valueOf(c); problem != "" {
			l.flaws = append(l.flaws, Flaw{Kind: MissingLabel, Field: path, Policies: []string{c.policy.ID}, Message: fmt.Sprintf("%s in policy %s %s", path, c.policy.ID, problem)})
			return
		}
	}
	id := claims[0].policy.ID
	if other := slices.IndexFunc(values, func(value any) bool { return !sameValue(values[0], value) }); other >= 0 {
		l.conflict(path, policiesOf(claims, func(claim) bool { return true }), fmt.Sprintf("%s and %s disagree on %s", id, claims[other].policy.ID, path))
		return
	}
	if path.Within("features.configmanagement.configSync") && strings.HasSuffix(string(path), ".syncRepo") {
		if err := l.sources.check(asText(values[0])); err != nil {
			l.flaws = append(l.flaws, Flaw{Kind: SourceNotAllowed, Field: path, Policies: []string{id}, Message: fmt.Sprintf("%s in policy %s: %v", path, id, err)})
			return
		}
	}
	if have, _ := l.values.Get(path); len(asMap(have)) == 0 { // a {} adds nothing to a higher policy's fields
		l.values.Set(path, values[0])
		l.setBy[path] = id
	}
}

// valueOf fills in a claim's placeholders, or says why it cannot.
func (l *layering) valueOf(c claim) (value any, problem string) {
	if !c.templated {
		return c.value, ""
	}
	value, unfilled := fill(c.value, l.subject)
	if key, isLabel := strings.CutPrefix(strings.Trim(unfilled, "{}"), "labels."); isLabel {
		return nil, fmt.Sprintf("needs %s, and the cluster's label %s is missing or empty: add the label, or narrow the policy's match", unfilled, key)
	} else if unfilled != "" {
		return nil, fmt.Sprintf("needs %s, which this member lacks: narrow the policy's match", unfilled)
	}
	// These two become part of a request's path.
	const unusable = "becomes %s, which is not a %s: correct the cluster's label, or the policy"
	switch text := asText(value); c.path {
	case "fleet.project":
		if !projectForm.MatchString(text) || text == OwnFleet {
			return nil, fmt.Sprintf(unusable, quote(text), "project")
		}
	case "fleet.location":
		if !locationForm.MatchString(text) {
			return nil, fmt.Sprintf(unusable, quote(text), "region")
		}
		value = location.Region(text)
	}
	return value, ""
}

// sameValue compares clean values. Lists of text are sets.
func sameValue(a, b any) bool {
	if texts := asTexts(a); len(texts) > 0 && !slices.Contains(texts, "") {
		return slices.Equal(asSet(texts), asSet(asTexts(b)))
	}
	return reflect.DeepEqual(a, b)
}

func asSet(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

// acyclicOrder leaves out, as flaws, the features that layering has put on a cycle.
func (l *layering) acyclicOrder() map[feature.Name][]feature.Name {
	order := orderOf(l.values["after"])
	var cyclic []feature.Name
	for _, d := range feature.All {
		cycle := cycleFrom(order, d.Name)
		if cycle == nil {
			continue
		}
		var ids []string
		for _, name := range cycle {
			ids = append(ids, l.setBy[feature.Path("after").Child(name)])
		}
		ids, cyclic = asSet(ids), append(cyclic, d.Name)
		l.flaws = append(l.flaws, Flaw{
			Kind: Conflict, Field: feature.Path("after").Child(string(d.Name)), Policies: ids,
			Message: fmt.Sprintf("%s together make features wait for each other (%s): remove one step", strings.Join(ids, " and "), strings.Join(cycle, " after ")),
		})
	}
	for _, name := range cyclic {
		delete(order, name)
		delete(l.setBy, feature.Path("after").Child(string(name)))
	}
	return order
}

func (l *layering) desired(ids []string) Desired {
	after := l.acyclicOrder()
	slices.SortStableFunc(l.flaws, func(a, b Flaw) int { return cmp.Compare(a.Field, b.Field) })
	fleet, cluster := asMap(l.values["fleet"]), asMap(l.values["cluster"])
	d := Desired{
		Policies: ids, Features: map[feature.Name]feature.Spec{}, After: after, Sources: l.setBy, Flaws: l.flaws,
		Fleet: Fleet{
			Project: asText(fleet["project"]), Location: asText(fleet["location"]), MembershipID: asText(fleet["membershipId"]),
			EnableFeatures: fleet["enableFeatures"] == true, Scopes: asSet(asTexts(fleet["scopes"])),
		},
		Cluster: Cluster{
			MinMasterVersion: asText(cluster["minMasterVersion"]), ContainerdConfig: asMap(cluster["containerdConfig"]),
			AllowNodeRecreation: cluster["allowNodeRecreation"] == true,
		},
		Overwrite: l.values["onConflict"] == "overwrite", FollowDefaults: l.values["followDefaults"] == true,
	}
	if wanted, set := fleet["workloadIdentity"].(bool); set {
		d.Fleet.WorkloadIdentity = &wanted
	}
	for name, spec := range asMap(l.values["features"]) {
		d.Features[feature.Name(name)] = asMap(spec)
	}
	return d
}

// FlawsUnder returns the flaws that touch path: those at or under it, and those of a block that holds it.
func (d Desired) FlawsUnder(path feature.Path) []Flaw {
	var flaws []Flaw
	for _, flaw := range d.Flaws {
		if path == "" || flaw.Field.Within(path) || path.Within(flaw.Field) {
			flaws = append(flaws, flaw)
		}
	}
	return flaws
}
