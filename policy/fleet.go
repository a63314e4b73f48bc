package policy

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/fleet-enroller/enroller/internal/location"
)

var (
	projectForm  = regexp.MustCompile(`^[a-z0-9][a-z0-9.:-]*$`)
	locationForm = regexp.MustCompile(`^(global|[a-z]+-[a-z]+\d+(-[a-z0-9]+)?)$`)
	scopeForm    = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]*[a-z0-9])?$`)
)

func cleanFleetProject(r *reader, at *place, value any) any {
	project := strings.TrimPrefix(lowerOutsidePlaceholders(asText(value)), "projects/")
	if !fitsOnceFilled(projectForm, project) {
		return r.fail(at, "%s is not a project: write one project's id or number, or own for the cluster's project", show(value))
	}
	return project
}

func cleanFleetLocation(r *reader, at *place, value any) any {
	name := strings.TrimPrefix(lowerOutsidePlaceholders(asText(value)), "locations/")
	switch {
	case hasPlaceholder(name) && fitsOnceFilled(scopeForm, name):
		return name // checkFilledLocation checks it for each cluster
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
	scope := lowerOutsidePlaceholders(asText(value))
	for _, placeholder := range placeholderForm.FindAllString(scope, -1) {
		if placeholder != "{project}" {
			return r.fail(at, "a scope grants access, and a cluster's creator chooses %s: name the scope, or use {project}", placeholder)
		}
	}
	if !fitsOnceFilled(scopeForm, scope) {
		return r.fail(at, "%s is not a scope's id: write just the id, in letters, digits and hyphens", show(value))
	}
	return scope
}

// A filled-in project or location becomes part of a request's path, and a cluster's creator chooses the
// labels that fill it. So each is checked again for each cluster.
const unusableWhenFilled = "becomes %s, which is not a %s: correct the cluster's label, or the policy"

func checkFilledProject(project string) (string, error) {
	if !projectForm.MatchString(project) || project == OwnFleet {
		return "", fmt.Errorf(unusableWhenFilled, quote(project), "project")
	}
	return project, nil
}

// checkFilledLocation turns a zone into its region, so that {location} also suits a zonal cluster.
func checkFilledLocation(name string) (string, error) {
	if !locationForm.MatchString(name) {
		return "", fmt.Errorf(unusableWhenFilled, quote(name), "region")
	}
	return location.Region(name), nil
}
