package sweep

import (
	"context"
	"slices"
	"strings"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/policy"
)

// Reach returns the ids of the projects that may hold clusters of ours: those under ENROLLER_FLEETS,
// those that the policies name, and those that have records. If a policy could match anywhere else,
// that is every project that we may see.
func (s *Scan) Reach(ctx context.Context) (projects []string, unreadable []Unreadable, err error) {
	whole, err := s.wholeReach(ctx)
	if err != nil {
		return nil, nil, err
	}
	w := newWalk(whole)
	for canStep(w) {
		_, failed := s.step(ctx, w)
		unreadable = append(unreadable, failed...)
	}
	return sortedSet(w.Found), unreadable, nil
}

// wholeReach adds the projects that have records to the configured reach.
func (s *Scan) wholeReach(ctx context.Context) (reach, error) {
	recorded, err := s.store.RecordedProjects(ctx)
	if err != nil {
		return reach{}, err
	}
	whole := configuredReach(s.assessor.Fleets, s.texts)
	whole.projects = append(whole.projects, recorded...)
	// A removed cluster with something left to do is looked at until that is done, or its record would never expire.
	pending, err := s.store.PendingRemovals(ctx)
	for _, record := range pending {
		whole.projects = append(whole.projects, record.Project)
	}
	return whole, err
}

// reach is where the settings and the policies say that clusters may be.
type reach struct {
	// projects are given by id or by number.
	projects []string
	// parents are the resource names of folders and organizations.
	parents []string
	// anywhere says that a policy could match a cluster outside all of those.
	anywhere bool
}

func configuredReach(fleets enroll.Fleets, texts []*policy.Policy) reach {
	var r reach
	for fleet, entries := range fleets {
		r.projects = append(r.projects, fleet)
		for _, entry := range entries {
			if project, ok := strings.CutPrefix(entry, "projects/"); ok {
				r.projects = append(r.projects, project)
			} else {
				r.parents = append(r.parents, entry)
			}
		}
	}
	for _, p := range texts {
		projects, folders, policyFleets := p.Reach()
		r.projects = slices.Concat(r.projects, projects, policyFleets)
		for _, folder := range folders {
			r.parents = append(r.parents, "folders/"+folder)
		}
		// Only the clusters that ENROLLER_FLEETS lists for a fleet can join it.
		confinedByFleet := len(policyFleets) > 0 && fleets[policyFleets[0]] != nil
		if !p.Confined() && !confinedByFleet {
			r.anywhere = true
		}
	}
	r.projects = sortedSet(r.projects)
	r.parents = sortedSet(r.parents)
	return r
}

func sortedSet(items []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

// fleetReach returns the projects that have clusters in a fleet, and the fleet's own.
func (s *Scan) fleetReach(ctx context.Context, fleet string) ([]string, []Unreadable) {
	roster, err := s.cloud.Roster(ctx, fleet, false)
	var unreadable []Unreadable
	if err != nil {
		unreadable = append(unreadable, unreadableProject(fleet, err))
	}
	if roster == nil {
		return nil, unreadable
	}
	projects := []string{fleet}
	for _, member := range roster.All() {
		if member.Link.Project != "" {
			projects = append(projects, member.Link.Project)
		}
	}
	return sortedSet(projects), unreadable
}

// expectsClustersIn reports whether a policy or ENROLLER_FLEETS names the project itself, not just a folder above it.
func (s *Scan) expectsClustersIn(project enroll.Project) bool {
	for _, p := range s.texts {
		if projects, _, _ := p.Reach(); slices.ContainsFunc(projects, project.Is) {
			return true
		}
	}
	for _, entries := range s.assessor.Fleets {
		if slices.Contains(entries, "projects/"+project.ID) || slices.Contains(entries, "projects/"+project.Number) {
			return true
		}
	}
	return false
}

// isNamedAsFleet reports whether a policy or ENROLLER_FLEETS names the project as a fleet.
func (s *Scan) isNamedAsFleet(project enroll.Project) bool {
	if fleets := s.assessor.Fleets; fleets[project.ID] != nil || fleets[project.Number] != nil {
		return true
	}
	return slices.ContainsFunc(s.texts, func(p *policy.Policy) bool {
		_, _, fleets := p.Reach()
		return slices.ContainsFunc(fleets, project.Is)
	})
}

// anyProjectMayBeFleet reports whether a policy names no fleet, and so may apply to the members of any project's.
func (s *Scan) anyProjectMayBeFleet() bool {
	return slices.ContainsFunc(s.texts, func(p *policy.Policy) bool {
		_, _, fleets := p.Reach()
		return len(fleets) == 0
	})
}
