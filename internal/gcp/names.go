package gcp

import (
	"strings"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
)

// locationName returns the resource name of a project's location.
func locationName(project, location string) string {
	return "projects/" + project + "/locations/" + location
}

// allLocations, as a location, lists across every region and zone.
const allLocations = "-"

func featureName(fleet string, name feature.Name) string {
	return locationName(fleet, "global") + "/features/" + string(name)
}

func scopeName(fleet, scope string) string {
	return locationName(fleet, "global") + "/scopes/" + scope
}

// parseMembershipIn parses the name of a membership that Hub listed for a fleet. Hub may spell the
// fleet's project by its number, so only the location and the id are taken from the text.
func parseMembershipIn(fleet, text string) (enroll.MembershipName, error) {
	name, err := enroll.ParseMembership(text)
	name.Fleet = fleet
	return name, err
}

// projectOf returns the project in any resource name that starts with one.
func projectOf(resource string) string {
	project, _, _ := strings.Cut(strings.TrimPrefix(resource, "projects/"), "/")
	return project
}

func isFolder(resource string) bool { return strings.HasPrefix(resource, "folders/") }

// isProjectNumber tells a project's number from its id.
func isProjectNumber(ref string) bool { return strings.Trim(ref, "0123456789") == "" }
