package rollout

import (
	"encoding/json"
	"maps"
	"slices"
	"time"
)

// Report is what one cluster tells the rollouts. It is stored in the cluster's record, and filed
// whenever it changes. A cluster with nothing to tell has the zero Report.
type Report struct {
	// ClusterID tells the cluster from an earlier one of the same name.
	ClusterID string `json:"clusterId,omitempty"`
	Gone      bool   `json:"gone,omitempty"`

	// Asks are the writes that wait for a place. With Together they get their places all at once or not at all.
	Asks     []Ask `json:"asks,omitempty"`
	Together bool  `json:"together,omitempty"`
	// AskedAt moves on when the rollouts seem not to have heard, so that the report is filed again.
	AskedAt time.Time `json:"askedAt,omitzero"`
	// New says that the cluster needs no place, and only waits for a halt to end.
	New bool `json:"new,omitempty"`
	// Policies are all that are enforced on a cluster that asks.
	Policies  []string  `json:"policies,omitempty"`
	Canary    bool      `json:"canary,omitempty"`
	Condition Condition `json:"condition,omitempty"`

	// Watches say what came of the writes that it made.
	Watches []Watch `json:"watches,omitempty"`
	// Returned holds the numbers of the places that it has given back, and will never use.
	Returned []int64 `json:"returned,omitempty"`
	// Reviews say how it now stands where it has failed.
	Reviews []Review `json:"reviews,omitempty"`
	// Lacks gives, for each policy whose revision it lacks and cannot ask for, the record's reason.
	Lacks map[string]string `json:"lacks,omitempty"`
	// Delayed names those of Lacks that need nobody to act. The cluster asks for their changes when its wait is over.
	Delayed []string `json:"delayed,omitempty"`
	// Held says that it is on hold, and has a policy with stages. It cannot tell whether a fleet default would change it.
	Held bool `json:"held,omitempty"`
	// Stages has the policies whose changes it asks for or whose revisions it lacks, and with Held all of its policies.
	Stages Fits `json:"stages,omitempty"`
}

// LacksOnHold is the reason in Report.Lacks for a cluster that is on hold.
const LacksOnHold = "OnHold"

// Ask is one write that is due.
type Ask struct {
	// Key names the thing that is written, such as one feature's spec.
	Key     string  `json:"key"`
	Changes Changes `json:"changes"`
	// Rollback says that it needs no place, and is announced only so that the rollout waits for it.
	Rollback bool `json:"rollback,omitempty"`
}

// Condition says how well a cluster is before it is written.
type Condition string

// The conditions.
const (
	Well     Condition = ""
	Settling Condition = "settling" // a feature's health is still pending
	Failing  Condition = "failing"  // a feature is in error, or the cluster is blocked
)

// Watch is how far one write has got.
type Watch struct {
	// Place is the number of its place. It is zero for a rollback, which needs none.
	Place    int64    `json:"place,omitempty"`
	Key      string   `json:"key"`
	Changes  Changes  `json:"changes"`
	Progress Progress `json:"stage"`
	// Since is, while Written, when it was sent or last made progress. From Healthy on it is when the soak began.
	Since time.Time `json:"since"`
	// Message says why it Failed, and Retryable that Google refused it or it had no effect.
	Message   string `json:"message,omitempty"`
	Retryable bool   `json:"retryable,omitempty"`
	// Labels digests the cluster's labels when it was written.
	Labels string `json:"labels,omitempty"`
	// Restoration is set once a halt has asked for the write to be taken back.
	Restoration Restoration `json:"restoration,omitzero"`
}

// Review is how a cluster now stands where a write of ours failed.
type Review struct {
	Key string `json:"key"`
	// Round is the failure's, as the cluster's run saw it.
	Round int `json:"round,omitempty"`
	// Healthy says that it has what the policies now want, and is healthy with that.
	Healthy bool `json:"healthy,omitempty"`
	// LeftAlone says that the policies no longer write what failed, so that no edit can mend it.
	LeftAlone bool `json:"leftAlone,omitempty"`
	// Kept lists the Setting of each failed change that the policies still want. A failure can have several for one field.
	Kept []string `json:"kept,omitempty"`
	// Edited says that one of its policies has had a new revision since the failure.
	Edited bool `json:"edited,omitempty"`
	// Labels digests the cluster's labels.
	Labels string `json:"labels,omitempty"`
}

// Filed is a report, with the cluster that it is from.
type Filed struct {
	Cluster Cluster `json:"cluster"`
	Report  Report  `json:"report"`
	// At is the time of the record that the report belongs to, or that a scan worked it out from.
	At time.Time `json:"at,omitzero"`
}

// Cluster names a cluster, or another fleet member.
type Cluster struct {
	// Record is its record's id, and Name its resource name.
	Record string `json:"record"`
	Name   string `json:"name"`
}

// IsEmpty reports whether the cluster has nothing to tell.
func (r Report) IsEmpty() bool {
	return !r.Gone && !r.Held && len(r.Asks)+len(r.Watches)+len(r.Returned)+len(r.Reviews)+len(r.Lacks) == 0
}

// AsksOf reports whether the cluster asks for any change of a policy.
func (r Report) AsksOf(policyID string) bool {
	return slices.ContainsFunc(r.Asks, func(ask Ask) bool { return ask.Changes.concern(policyID) })
}

// Encode returns the report as it is stored.
func (r Report) Encode() string {
	if r.IsEmpty() {
		return ""
	}
	text, _ := json.Marshal(r) // plain data, which cannot fail
	return string(text)
}

// DecodeReport reads a stored report. One that cannot be read is empty, and the cluster's next run replaces it.
func DecodeReport(text string) Report {
	var r Report
	if err := json.Unmarshal([]byte(text), &r); err != nil {
		return Report{}
	}
	return r
}

// LacksTheSame reports whether two reports lack the same revisions, for the same reasons.
func (r Report) LacksTheSame(other Report) bool {
	return maps.Equal(r.Lacks, other.Lacks) && slices.Equal(r.Delayed, other.Delayed)
}
