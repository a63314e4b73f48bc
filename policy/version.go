package policy

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Version is a GKE version, such as 1.31, 1.31.2 or 1.31.2-gke.1200. Omitted parts count as 0.
type Version struct {
	parts [4]int
	text  string
}

var versionForm = regexp.MustCompile(`^v?((\d{1,9})\.(\d{1,9})(?:\.(\d{1,9})(?:-gke\.(\d{1,12}))?)?)(?:\+[\w.]+)?$`)

// ParseVersion reads a GKE version. Aliases such as latest are refused, since they have no order.
func ParseVersion(text string) (Version, error) {
	found := versionForm.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if found == nil {
		return Version{}, fmt.Errorf(`%s is not a GKE version: write it like "1.31", "1.31.2" or "1.31.2-gke.1200"`, quote(text))
	}
	version := Version{text: found[1]}
	for i, digits := range found[2:] {
		version.parts[i], _ = strconv.Atoi(digits) // an omitted part is 0
	}
	return version, nil
}

// AtLeast reports whether v is at or above floor, comparing each part as a number.
func (v Version) AtLeast(floor Version) bool { return slices.Compare(v.parts[:], floor.parts[:]) >= 0 }

// String spells the version as GKE does.
func (v Version) String() string { return v.text }

func refuseNumericVersion(r *reader, at *place, value any) any {
	if _, isNumber := numberText(value); isNumber {
		return r.fail(at, `a version typed as a number is ambiguous, since 1.30 arrives as 1.3: make it a string, such as "1.30"`)
	}
	return value
}

func cleanMasterVersion(r *reader, at *place, value any) any {
	version, err := ParseVersion(asText(value))
	if err != nil {
		return r.fail(at, "%v", err)
	}
	return version.String()
}
