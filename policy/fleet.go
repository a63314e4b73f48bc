package policy

import (
	"regexp"
	"strings"

	"github.com/fleet-enroller/enroller/internal/location"
)

var (
	projectForm  = regexp.MustCompile(`^[a-z0-9][a-z0-9.:-]*$`)
	locationForm = regexp.MustCompile(`^(global|[a-z]+-[a-z]+\d+(-[a-z0-9]+)?)$`)
	scopeForm    = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]*[a-z0-9])?$`)
)

func fleetSchema() *node {
	return &node{Kind: blockKind, Description: "Which fleet the cluster joins, and how.", refine: dropIfEmpty, Fields: map[string]*node{
		"project": {
			Kind: textKind, numeric: true, placeholders: true, refine: cleanFleetProject,
			Description: "The id or number of the fleet's project, or own for the cluster's project.",
		},
		"location": {
			Kind: textKind, placeholders: true, refine: cleanFleetLocation,
			Description: "Where the membership is kept: global or a region. Default: the cluster's region.",
		},
		"membershipId": {
			Kind: textKind, placeholders: true, refine: checkMembershipID,
			Description: "The id of a new membership. It is made valid, and unique on a clash. Default: {name}.",
		},
		"workloadIdentity": {Kind: boolKind, Description: "Register with fleet Workload Identity. Default: only where a feature needs it."},
		"enableFeatures":   {Kind: boolKind, Description: "Create a missing fleet feature, which affects the whole fleet. Default: false."},
		"scopes": {
			Kind: listKind, set: true, Elem: &node{Kind: textKind, placeholders: true, refine: cleanScope},
			Description: "The team scopes to bind the membership to. The only placeholder allowed is {project}.",
		},
	}}
}

// lowerLiterals lowers the case of all but placeholders, whose label keys are the author's.
func lowerLiterals(text string) string {
	var b strings.Builder
	end := 0
	for _, span := range placeholderForm.FindAllStringIndex(text, -1) {
		b.WriteString(strings.ToLower(text[end:span[0]]) + text[span[0]:span[1]])
		end = span[1]
	}
	return b.String() + strings.ToLower(text[end:])
}

// fits reports whether text has the form, supposing that its placeholders are filled in well.
func fits(form *regexp.Regexp, text string) bool {
	return form.MatchString(placeholderForm.ReplaceAllString(text, "x"))
}

func cleanFleetProject(r *reader, at *place, value any) any {
	project := strings.TrimPrefix(lowerLiterals(asText(value)), "projects/")
	if !fits(projectForm, project) {
		return r.fail(at, "%s is not a project: write one project's id or number, or own for the cluster's project", show(value))
	}
	return project
}

func cleanFleetLocation(r *reader, at *place, value any) any {
	name := strings.TrimPrefix(lowerLiterals(asText(value)), "locations/")
	switch {
	case hasPlaceholder(name) && fits(scopeForm, name):
	case !locationForm.MatchString(name):
		return r.fail(at, "%s is not a location: write global, or a region such as europe-west4", show(value))
	case location.Region(name) != name:
		return r.fail(at, "%s is a zone, and memberships are kept in regions: write %s or global", show(value), location.Region(name))
	}
	return name
}

func checkMembershipID(r *reader, at *place, value any) any {
	if value == "" || strings.HasPrefix(asText(value), "projects/") {
		return r.fail(at, "this is not a membership id: write just the id, such as {project}-{name}, or remove the field")
	}
	return value
}

func cleanScope(r *reader, at *place, value any) any {
	scope := lowerLiterals(asText(value))
	for _, placeholder := range placeholderForm.FindAllString(scope, -1) {
		if placeholder != "{project}" {
			return r.fail(at, "a scope grants access, and a cluster's creator chooses %s: name the scope, or use {project}", placeholder)
		}
	}
	if !fits(scopeForm, scope) {
		return r.fail(at, "%s is not a scope's id: write just the id, in letters, digits and hyphens", show(value))
	}
	return scope
}
