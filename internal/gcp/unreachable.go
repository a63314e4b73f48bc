package gcp

import (
	"regexp"
	"slices"
)

// locationGiven finds a Hub location, given alone or in a resource's name.
var locationGiven = regexp.MustCompile(`^(?:projects/[^/]+/locations/)?(global|[a-z]+-[a-z]+[0-9]+)(?:/.*)?$`)

// unreachableLocations returns the locations that an answer of Hub left out, each once. If an entry
// names none, anything may be missing from the answer, and that is an error.
func unreachableLocations(what, fleet string, entries []string) ([]string, error) {
	var locations []string
	for _, entry := range entries {
		location := submatch(locationGiven, entry)
		if location == "" {
			return nil, incompleteList(what, fleet, entries)
		}
		locations = append(locations, location)
	}
	slices.Sort(locations)
	return slices.Compact(locations), nil
}
