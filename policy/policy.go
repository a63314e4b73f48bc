// Package policy parses, validates, matches and layers enrollment policies.
// It does no I/O, and imports nothing of ours but internal/feature.
package policy

import (
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// Mode says whether a policy is applied.
type Mode string

// The modes. A policy that names none is DryRun, so a half-typed one changes nothing.
const (
	Enforce Mode = "enforce"
	DryRun  Mode = "dryRun"
	Off     Mode = "off"
)

// The limits, far above real use. Parse enforces the size; whoever lists policies enforces the count.
const (
	MaxPolicies    = 1000
	MaxPolicyBytes = 256 << 10
)

// OwnFleet as fleet.project means the cluster's own project.
const OwnFleet = "own"

// Policy is a checked policy document.
type Policy struct {
	ID       string
	Mode     Mode
	Priority int64
	Rollout  Rollout
	// Description is the author's note. It has no effect on any cluster.
	Description string

	document map[string]any
	rollout  map[string]any
	matcher  *matcher // nil when the match could not be read
	settings []setting
}

// Rollout says how a new revision reaches existing clusters. Parse fills in the defaults.
type Rollout struct {
	Waves       []Wave
	Soak        time.Duration
	MaxFailures int
	Paused      bool
	// Canaries holds the labels of the clusters that go first.
	Canaries map[string]string
}

// Wave is how many clusters have the revision when the wave ends: a count, or else a percentage.
type Wave struct {
	Count   int
	Percent float64
}

// Issue is one error or warning about a policy.
type Issue struct {
	// Field is the field's clean path, such as features.servicemesh.management.
	Field string `json:"field"`
	// Message gives the cause and the fix.
	Message string `json:"message"`
	// Typed holds the keys and list indexes that lead to the field as its author spelt them.
	Typed []string `json:"-"`
}

// Report lists everything that is wrong with a policy.
type Report struct {
	Errors   []Issue
	Warnings []Issue
}

// Valid reports whether the policy may go live.
func (r Report) Valid() bool { return len(r.Errors) == 0 }

// Subject is the cluster, or other fleet member, that policies are matched against.
type Subject struct {
	Project       string
	ProjectNumber string
	// Folders holds the numbers of the project's ancestor folders, nearest first.
	Folders  []string
	Location string
	Name     string
	Labels   map[string]string
	// Kind is "gke" for a GKE cluster, and otherwise "edge", "multicloud", "onprem" or "other".
	Kind           string
	Autopilot      bool
	MasterVersion  string
	ReleaseChannel string
	Network        string
}

// Match is one policy's answer for one subject.
type Match struct {
	Matched bool
	// Why names the condition that failed, or those that held.
	Why string
	// Err is set when the answer could not be worked out. That is not a match.
	Err error
}

// Desired is what a set of policies wants for one subject, with placeholders filled in.
type Desired struct {
	// Policies holds the ids of the layered policies, highest priority first.
	Policies []string
	Fleet    Fleet
	// Features has an entry for each feature that a policy names. An empty spec means the fleet default.
	Features       map[feature.Name]feature.Spec
	Cluster        Cluster
	Overwrite      bool // onConflict: overwrite
	FollowDefaults bool
	// After gives, for a feature, the features that must be healthy before it is written. It has no cycle.
	After map[feature.Name][]feature.Name
	// Sources gives the policy that set each field, by the field's path from the top of the policy:
	// "fleet.project", "features.servicemesh.management", or "features.servicemesh" for a {}.
	Sources map[feature.Path]string
	// Flaws lists the fields that could not be settled. They are left out of the values above.
	Flaws []Flaw
}

// Fleet is the layered fleet block.
type Fleet struct {
	Project          string // an id, a number, OwnFleet, or "" when no policy chose
	Location         string
	MembershipID     string // not yet made valid
	WorkloadIdentity *bool
	EnableFeatures   bool
	Scopes           []string
}

// Cluster is the layered cluster block.
type Cluster struct {
	MinMasterVersion    string
	ContainerdConfig    feature.Spec
	AllowNodeRecreation bool
}

// FlawKind says why a field could not be settled.
type FlawKind string

// The kinds of flaw.
const (
	Conflict         FlawKind = "PolicyConflict"      // policies of equal priority disagree
	MissingLabel     FlawKind = "PlaceholderUnfilled" // a placeholder has no usable value for this subject
	SourceNotAllowed FlawKind = "SourceNotAllowed"    // a filled-in source is outside ENROLLER_SOURCES
)

// Flaw is a field that could not be settled for one subject.
type Flaw struct {
	Kind     FlawKind
	Field    feature.Path // from the top of the policy
	Policies []string
	Message  string
}
