package enroll

import (
	"cmp"
	"maps"
	"slices"

	"github.com/fleet-enroller/enroller/internal/location"
)

// Roster is a fleet's memberships, indexed for finding a cluster's.
type Roster struct {
	// Unreachable lists the locations that Hub left out. Nothing is known of the memberships there.
	Unreachable []string

	byName    map[MembershipName]*Membership
	byCluster map[clusterInAnyProject][]*Membership
}

// clusterInAnyProject leaves the project out, because a membership's link may give its id or its number.
type clusterInAnyProject struct{ location, name string }

// NewRoster indexes memberships.
func NewRoster(memberships []Membership) *Roster {
	r := &Roster{
		byName:    map[MembershipName]*Membership{},
		byCluster: map[clusterInAnyProject][]*Membership{},
	}
	for i := range memberships {
		m := &memberships[i]
		r.byName[m.Name] = m
		cluster := clusterInAnyProject{location: m.Link.Location, name: m.Link.Name}
		r.byCluster[cluster] = append(r.byCluster[cluster], m)
	}
	return r
}

// Get returns the named membership, or nil.
func (r *Roster) Get(name MembershipName) *Membership { return r.byName[name] }

// Covers reports whether the roster has every membership of these locations. A nil roster covers none.
func (r *Roster) Covers(locations ...string) bool {
	return r != nil && !slices.ContainsFunc(locations, func(where string) bool { return slices.Contains(r.Unreachable, where) })
}

// sufficesFor reports whether a roster that came with an error is still of use for a cluster. member is
// its membership, if that has been read. Otherwise one may be global or in the cluster's region.
func (r *Roster) sufficesFor(cluster ClusterName, member *Membership) bool {
	needed := []string{"global", location.Region(cluster.Location)}
	if member != nil {
		needed = []string{"global", member.Name.Location}
	}
	return r.Covers(needed...) && len(r.Unreachable) > 0
}

// Len counts the memberships.
func (r *Roster) Len() int { return len(r.byName) }

// All returns the memberships in order of name.
func (r *Roster) All() []*Membership {
	all := slices.AppendSeq(make([]*Membership, 0, len(r.byName)), maps.Values(r.byName))
	slices.SortFunc(all, compareMemberships)
	return all
}

// ofNamesakes returns the memberships of every cluster with this location and name, in any project.
func (r *Roster) ofNamesakes(cluster ClusterName) []*Membership {
	return r.byCluster[clusterInAnyProject{location: cluster.Location, name: cluster.Name}]
}

func compareMemberships(a, b *Membership) int { return cmp.Compare(a.Name.String(), b.Name.String()) }
