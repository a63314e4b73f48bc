package enroll

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Fleets is ENROLLER_FLEETS: for each fleet project, the projects, folders and organizations whose
// clusters may join it. It is nil when the variable is unset.
type Fleets map[string][]string

var containerForm = regexp.MustCompile(`^(folders|organizations)/[0-9]+$`)

// ParseFleets reads ENROLLER_FLEETS.
func ParseFleets(text string) (Fleets, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	const example = `{"acme-fleet": ["folders/42", "projects/acme-lab"]}`
	fleets := Fleets{}
	if err := json.Unmarshal([]byte(text), &fleets); err != nil {
		return nil, fmt.Errorf("ENROLLER_FLEETS is not JSON like %s: %w", example, err)
	}
	for fleet, entries := range fleets {
		if !IsProject(fleet) {
			return nil, fmt.Errorf("ENROLLER_FLEETS: %q is not a project: name each fleet by its project's id, as in %s", fleet, example)
		}
		for _, entry := range entries {
			if !IsProject(projectIn(entry)) && !containerForm.MatchString(entry) {
				return nil, fmt.Errorf("ENROLLER_FLEETS: %q under %s must be projects/ID, folders/NUMBER or organizations/NUMBER", entry, fleet)
			}
		}
	}
	return fleets, nil
}

// allows reports whether clusters in project may join fleet.
func (f Fleets) allows(fleet, project Project) bool {
	if project.Is(fleet.ID) {
		return true
	}
	return slices.ContainsFunc(slices.Concat(f[fleet.ID], f[fleet.Number]), func(entry string) bool {
		return project.Is(projectIn(entry)) || slices.Contains(project.Ancestors, entry)
	})
}

// projectIn returns the project that an entry names, or "" for a folder or an organization.
func projectIn(entry string) string {
	if project, isProject := strings.CutPrefix(entry, "projects/"); isProject {
		return project
	}
	return ""
}

// usesAncestors reports whether any entry is a folder or an organization.
func (f Fleets) usesAncestors() bool {
	for _, entries := range f {
		if slices.ContainsFunc(entries, containerForm.MatchString) {
			return true
		}
	}
	return false
}
