package policy

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/fleet-enroller/enroller/internal/location"
)

// matcher is a match block, ready to run. Its answers are worded beforehand, so that one costs no allocation.
type matcher struct {
	projects, folders, locations, names choices
	labels                              []label
	where                               *condition
	whyMatched, whyNotWhere             string
}

// choices is one list in a match. The zero value, for an omitted list, allows anything.
type choices struct {
	literals []string // sorted
	globs    []string
	whyNot   string
}

type label struct{ key, value, whyNot string }

func isGlob(text string) bool { return strings.ContainsAny(text, "*?[") }

func newMatcher(match map[string]any, where *condition) *matcher {
	var held []string
	list := func(key, is, isNot string) (c choices) {
		items := asTexts(match[key])
		for _, item := range items {
			if isGlob(item) {
				c.globs = append(c.globs, item)
			} else {
				c.literals = append(c.literals, item)
			}
		}
		if len(items) > 0 {
			shown := shorten(either(items))
			c.whyNot = fmt.Sprintf("match.%s: %s %s", key, isNot, shown)
			held = append(held, fmt.Sprintf("match.%s: %s %s", key, is, shown))
		}
		return c
	}
	m := &matcher{
		projects:  list("projects", "the project is", "the project is not"),
		folders:   list("folders", "the project is under folder", "the project is not under folder"),
		locations: list("locations", "the location is", "the location is not"),
		names:     list("names", "the name is", "the name is not"),
		where:     where,
	}
	labels := asMap(match["labels"])
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		value := asText(labels[key])
		m.labels = append(m.labels, label{key, value, "match.labels: the cluster has no label " + key + "=" + value})
		held = append(held, "match.labels: the cluster has "+key+"="+value)
	}
	if where != nil {
		shown := shorten(asText(match["where"]))
		m.whyNotWhere = "match.where: " + shown + " is false"
		held = append(held, "match.where: "+shown+" is true")
	}
	if m.whyMatched = strings.Join(held, "; "); len(held) == 0 {
		m.whyMatched = "match.all: every cluster matches"
	}
	return m
}

func (c *choices) given() bool { return c.whyNot != "" }

func (c *choices) lists(text string) bool {
	_, found := slices.BinarySearch(c.literals, text)
	return found
}

func (c *choices) allow(text string) bool {
	if !c.given() || c.lists(text) {
		return true
	}
	for _, glob := range c.globs {
		if matched, _ := path.Match(glob, text); matched { // the pattern was checked when it was read
			return true
		}
	}
	return false
}

// Matchable reports whether the policy's match was read without error.
func (p *Policy) Matchable() bool { return p.matcher != nil }

// Match reports whether the policy is for s, whatever its mode.
func (p *Policy) Match(s Subject) Match {
	m := p.matcher
	switch {
	case m == nil:
		return Match{Why: "match could not be read"}
	case !m.projects.allow(s.Project) && !m.projects.lists(s.ProjectNumber):
		return Match{Why: m.projects.whyNot}
	case m.folders.given() && !slices.ContainsFunc(s.Folders, m.folders.lists):
		return Match{Why: m.folders.whyNot}
	case !m.locations.allow(s.Location) && !m.locations.allow(location.Region(s.Location)):
		return Match{Why: m.locations.whyNot}
	case !m.names.allow(s.Name):
		return Match{Why: m.names.whyNot}
	}
	for _, want := range m.labels {
		if value, has := s.Labels[want.key]; !has || value != want.value {
			return Match{Why: want.whyNot}
		}
	}
	if m.where != nil {
		holds, err := m.where.holds(s)
		if err != nil {
			return Match{Why: err.Error(), Err: err}
		}
		if !holds {
			return Match{Why: m.whyNotWhere}
		}
	}
	return Match{Matched: true, Why: m.whyMatched}
}

// UsesFolders reports whether Match needs Subject.Folders.
func (p *Policy) UsesFolders() bool {
	m := p.matcher
	return m != nil && (m.folders.given() || m.where != nil && m.where.usesFolders)
}

// Reach returns the projects and folders that match names outright, and the fleet's project if it is
// named outright. Globs, placeholders and own are left out.
func (p *Policy) Reach() (projects, folders, fleets []string) {
	if m := p.matcher; m != nil {
		projects, folders = slices.Clone(m.projects.literals), slices.Clone(m.folders.literals)
	}
	if fleet := asText(asMap(p.document["fleet"])["project"]); fleet != "" && fleet != OwnFleet && !hasPlaceholder(fleet) {
		fleets = []string{fleet}
	}
	return projects, folders, fleets
}

// Confined reports whether every cluster that the policy can match lies in a project or folder that Reach returns.
func (p *Policy) Confined() bool {
	m := p.matcher
	return m == nil || m.folders.given() && len(m.folders.globs) == 0 || m.projects.given() && len(m.projects.globs) == 0
}
