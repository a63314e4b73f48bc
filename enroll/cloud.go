// Package enroll brings one cluster to what its policies want: it observes, plans, applies, reads
// back and records. Google's APIs and the store reach it through small interfaces.
// It imports only policy and internal/feature.
package enroll

import (
	"context"
	"slices"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// Project is a Google Cloud project.
type Project struct {
	ID, Number string
	// Ancestors holds "folders/N" and "organizations/N", nearest first, where they were asked for.
	Ancestors []string
}

// Is reports whether ref is the project's id or number.
func (p Project) Is(ref string) bool { return ref != "" && (ref == p.ID || ref == p.Number) }

// Cluster is what enrollment needs to know of a GKE cluster.
type Cluster struct {
	Name           ClusterName
	ID             string
	Status         string
	CreatedAt      time.Time
	Labels         map[string]string
	Autopilot      bool
	WorkloadPool   string
	MasterVersion  string
	ReleaseChannel string
	Network        string
	FleetProject   string
	Membership     MembershipName
	Containerd     feature.Spec
	Pools          []NodePool
}

// NodePool is one of a cluster's node pools.
type NodePool struct {
	Name       string
	Scopes     []string
	Containerd feature.Spec
}

// Membership is a cluster's entry in a fleet.
type Membership struct {
	Name     MembershipName
	UniqueID string
	// Kind is "gke", "edge", "multicloud", "onprem" or "other". Link is set for "gke".
	Kind           string
	Link           ClusterName
	Issuer         string
	Labels         map[string]string
	State          string
	CreatedAt      time.Time
	ClusterMissing bool
}

// Roster is a fleet's memberships, indexed for finding a cluster's.
type Roster struct {
	byName    map[MembershipName]*Membership
	byCluster map[[2]string][]*Membership
}

// NewRoster indexes memberships.
func NewRoster(memberships []Membership) *Roster {
	r := &Roster{map[MembershipName]*Membership{}, map[[2]string][]*Membership{}}
	for i := range memberships {
		m := &memberships[i]
		r.byName[m.Name] = m
		key := [2]string{m.Link.Location, m.Link.Name}
		r.byCluster[key] = append(r.byCluster[key], m)
	}
	return r
}

// Get returns the named membership, or nil.
func (r *Roster) Get(name MembershipName) *Membership { return r.byName[name] }

// Len counts the memberships.
func (r *Roster) Len() int { return len(r.byName) }

// All returns the memberships in order of name.
func (r *Roster) All() []*Membership {
	all := make([]*Membership, 0, len(r.byName))
	for _, m := range r.byName {
		all = append(all, m)
	}
	slices.SortFunc(all, compareMemberships)
	return all
}

// FleetFeature is a feature that is enabled in a fleet.
type FleetFeature struct {
	State   string
	Default feature.Spec
}

// MemberFeature is one member's live spec for one feature.
type MemberFeature struct {
	Spec   feature.Spec
	Origin string
	State  feature.State
}

// Reader reads Google Cloud. A nil result with no error means confirmed absent; a read that failed
// or came back incomplete is a *Fault. Where fresh is false, a briefly cached answer will do.
type Reader interface {
	Project(ctx context.Context, ref string, ancestors bool) (Project, error)
	Cluster(ctx context.Context, name ClusterName) (*Cluster, error)
	Membership(ctx context.Context, name MembershipName) (*Membership, error)
	Roster(ctx context.Context, fleet string, fresh bool) (*Roster, error)
	FleetFeatures(ctx context.Context, fleet string, fresh bool) (map[feature.Name]FleetFeature, error)
	// MemberFeatures reads through v2, which is cheap but may not show what v1 wrote.
	MemberFeatures(ctx context.Context, name MembershipName) (map[feature.Name]MemberFeature, error)
	// MemberFeatureV1 reads through v1, whose answer grows with the fleet.
	MemberFeatureV1(ctx context.Context, name MembershipName, f feature.Name) (MemberFeature, error)
	Bindings(ctx context.Context, name MembershipName) ([]Binding, error)
}

// Operation is a write that Google has accepted.
type Operation struct {
	Name string `json:"name"`
	API  string `json:"api"`
	// Secrets names the secret versions that the request held, so that an error which quotes one can be masked.
	Secrets []string `json:"secrets,omitempty"`
	Done    bool     `json:"-"`
	// Failure is set when the operation ended in an error.
	Failure *Fault `json:"-"`
}

// Writer makes steps happen.
type Writer interface {
	Start(ctx context.Context, step Step, requestID string) (Operation, error)
	Poll(ctx context.Context, op Operation) (Operation, error)
}

// Clock tells the time and waits.
type Clock interface {
	Now() time.Time
	Sleep(ctx context.Context, d time.Duration) error
}
