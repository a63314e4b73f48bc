package sweep

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/fleet-enroller/enroller/enroll"
)

// Reach returns the ids of the projects that may hold clusters of ours: those under ENROLLER_FLEETS,
// those that the policies name, and those that have records. If a policy could match anywhere else,
// that is every project that we may see.
func (s *Survey) Reach(ctx context.Context) (projects []string, gaps []Gap, err error) {
	known, err := s.store.RecordedProjects(ctx)
	if err != nil {
		return nil, nil, err
	}
	found := map[string]bool{}
	add := func(ids ...string) {
		for _, id := range ids {
			found[id] = true
		}
	}
	add(known...)

	var parents []string
	for fleet, entries := range s.Fleets {
		add(fleet)
		for _, entry := range entries {
			if project, ok := strings.CutPrefix(entry, "projects/"); ok {
				add(project)
			} else {
				parents = append(parents, entry)
			}
		}
	}
	anywhere := false
	for _, p := range s.texts {
		named, folders, fleets := p.Reach()
		add(slices.Concat(named, fleets)...)
		for _, folder := range folders {
			parents = append(parents, "folders/"+folder)
		}
		confined := p.Confined() || len(fleets) > 0 && s.Fleets[fleets[0]] != nil
		anywhere = anywhere || !confined
	}

	if anywhere {
		ids, err := s.cloud.VisibleProjects(ctx)
		if add(ids...); err != nil {
			gaps = append(gaps, Gap{"projects", err})
		}
	}
	slices.Sort(parents)
	for seen := map[string]bool{}; len(parents) > 0; parents = parents[1:] {
		if parent := parents[0]; !seen[parent] {
			seen[parent] = true
			ids, folders, err := s.cloud.Children(ctx, parent)
			if add(ids...); err != nil {
				gaps = append(gaps, Gap{parent, err})
			}
			parents = append(parents, folders...)
		}
	}
	// A project that is named by number as well as by id is surveyed once.
	for _, ref := range slices.Sorted(maps.Keys(found)) {
		if id, err := s.cloud.ProjectID(ctx, ref); err == nil {
			delete(found, ref)
			add(id)
		}
	}
	return slices.Sorted(maps.Keys(found)), gaps, nil
}

// fleetReach returns the projects that have clusters in a fleet, and the fleet's own.
func (s *Survey) fleetReach(ctx context.Context, fleet string) ([]string, []Gap) {
	roster, err := s.cloud.Roster(ctx, fleet, false)
	if err != nil {
		return nil, []Gap{{"projects/" + fleet, err}}
	}
	projects := []string{fleet}
	for _, member := range roster.All() {
		if member.Link.Project != "" {
			projects = append(projects, member.Link.Project)
		}
	}
	slices.Sort(projects)
	return slices.Compact(projects), nil
}

// names reports whether a policy or ENROLLER_FLEETS expects clusters in this very project.
func (s *Survey) names(project enroll.Project) bool {
	for _, p := range s.texts {
		if named, _, _ := p.Reach(); slices.ContainsFunc(named, project.Is) {
			return true
		}
	}
	for _, entries := range s.Fleets {
		if slices.Contains(entries, "projects/"+project.ID) || slices.Contains(entries, "projects/"+project.Number) {
			return true
		}
	}
	return false
}

// isFleet reports whether a project is named as a fleet, and whether a policy could use it as its own.
func (s *Survey) isFleet(project enroll.Project) (named, possible bool) {
	named = s.Fleets[project.ID] != nil || s.Fleets[project.Number] != nil
	for _, p := range s.texts {
		_, _, fleets := p.Reach()
		named, possible = named || slices.ContainsFunc(fleets, project.Is), possible || len(fleets) == 0
	}
	return named, possible
}
