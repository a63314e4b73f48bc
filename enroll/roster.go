package enroll

import (
	"cmp"
	"maps"
	"slices"
)

// Roster is a fleet's memberships, indexed for finding a cluster's.
type Roster struct {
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
