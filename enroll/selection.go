package enroll

import (
	"time"

	"github.com/fleet-enroller/enroller/policy"
)

// Policies is the set of live policies.
type Policies interface {
	// UsesFolders reports whether matching needs a project's ancestors, which cost extra reads.
	UsesFolders() bool
	Select(Candidate) Selection
}

// Candidate is a cluster that asks for its policies.
type Candidate struct {
	RecordID  string
	Subject   policy.Subject
	CreatedAt time.Time
	// Revisions and Rollouts are those that have reached the cluster so far.
	Revisions map[string]int64
	Rollouts  map[string]int64
	// Registered says that its record has a membership.
	Registered bool
}

// Selection is the policies that apply to one cluster, each at the revision that the cluster may have.
type Selection struct {
	Enforced []*policy.Policy
	DryRun   []*policy.Policy
	// Revisions gives the revision of each of those policies.
	Revisions map[string]int64
	// Rollouts is the record's field of that name.
	Rollouts map[string]int64
	// Halted says that the cluster has a revision whose rollout is halted.
	Halted bool
	// Enforcing reports whether a policy is enforced anywhere.
	Enforcing func(policy string) bool
	// MayFollow reports whether a policy's rollout lets the cluster move to a changed fleet default.
	MayFollow func(policy, key, digest string) bool
	// Wait, when set, says why nothing may be done for the cluster yet.
	Wait     *Wait
	Warnings []string
}

// Wait is a reason, on the policies' side, to leave a cluster alone for now.
type Wait struct {
	Reason       Reason
	Policy       string
	Message, Fix string
}
