package googleapis

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var (
	regionPattern      = regexp.MustCompile(`^[a-z]+-[a-z]+[0-9]+$`)
	zonePattern        = regexp.MustCompile(`^[a-z]+-[a-z]+[0-9]+-(ai[0-9]+)?[a-z]$`)
	clusterNamePattern = regexp.MustCompile(`^[a-z]([-a-z0-9]*[a-z0-9])?$`)
	hubIDPattern       = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`)
	labelKeyPattern    = regexp.MustCompile(`^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}_-]*$`)
	labelValuePattern  = regexp.MustCompile(`^[\p{Ll}\p{Lo}\p{N}_-]*$`)
	clusterLinkPattern = regexp.MustCompile(`^//container\.googleapis\.com/projects/([^/]+)/(?:locations|zones)/([^/]+)/clusters/([^/]+)$`)
)

func regionOf(location string) string {
	if zonePattern.MatchString(location) {
		return location[:strings.LastIndex(location, "-")]
	}
	return location
}

// placeOf is a location as GKE's self links and audit entries spell it.
func placeOf(location string) string {
	if zonePattern.MatchString(location) {
		return "zones/" + location
	}
	return "locations/" + location
}

func lastSegment(name string) string { return name[strings.LastIndex(name, "/")+1:] }

func checkHubID(name, id string) *apiError {
	if len(id) > 63 || !hubIDPattern.MatchString(id) {
		return invalidField(name, "%q must be a valid RFC 1123 DNS label of at most 63 characters", id)
	}
	return nil
}

func checkHubLocation(location string) *apiError {
	if location != "global" && !regionPattern.MatchString(location) {
		return fail(codePermissionDenied, "Location %s is not found or access is unauthorized.", location)
	}
	return nil
}

func checkLabels(name string, labels object) *apiError {
	if len(labels) > 64 {
		return invalidField(name, "at most 64 labels are allowed")
	}
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		value, _ := labels[key].(string)
		switch {
		case utf8.RuneCountInString(key) > 63 || !labelKeyPattern.MatchString(key):
			return invalidField(name, "key %q must start with a lowercase letter and have at most 63 lowercase letters, digits, underscores and dashes", key)
		case utf8.RuneCountInString(value) > 63 || !labelValuePattern.MatchString(value):
			return invalidField(name, "value %q of key %q must have at most 63 lowercase letters, digits, underscores and dashes", value, key)
		}
	}
	return nil
}

// inKeyOrder returns a map's values, sorted by key.
func inKeyOrder[T any](m map[string]T) []T {
	values := make([]T, 0, len(m))
	for _, key := range slices.Sorted(maps.Keys(m)) {
		values = append(values, m[key])
	}
	return values
}
