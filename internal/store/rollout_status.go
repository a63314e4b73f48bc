package store

import (
	"encoding/json"
	"time"

	"github.com/fleet-enroller/enroller/internal/rollout"
	"github.com/fleet-enroller/enroller/policy"
)

// Rollout is a policy's latest rollout as people see it, and what is kept of those before it.
// Who has a place is in the rollouts' state.
type Rollout struct {
	State      rollout.Phase      `json:"state,omitempty"`
	Message    string             `json:"message,omitempty"`
	WaitingFor rollout.WaitingFor `json:"waitingFor,omitempty"`
	Failures   []Failure          `json:"failures,omitempty"`
	// Stuck says that it is Progressing, and will get no further until a person does what Message says. Its own approvals do not count.
	Stuck bool `json:"stuck,omitempty"`
	// Rejudging says that it is Halted, and that a save or a resume may be about to end that.
	Rejudging bool `json:"rejudging,omitempty"`
	// HaltCause is set while it is Halted.
	HaltCause rollout.HaltCause `json:"haltCause,omitempty"`
	// ToApprove is the stage whose approval keeps a write back.
	ToApprove string `json:"toApprove,omitempty"`
	// Stage is the first in which a cluster waits or is watched.
	Stage string `json:"stage,omitempty"`
	// Wave counts the waves opened in that. Of the Total clusters that change, Reached have had a place.
	Wave    int `json:"wave"`
	Reached int `json:"reached"`
	Total   int `json:"total"`
	// NotReached counts the clusters that lack the revision for another reason, and Unreadable the
	// projects and folders that the last scan of the policy's clusters could not read.
	NotReached int `json:"notReached"`
	Unreadable int `json:"unreadable,omitempty"`
	// Delayed counts those of NotReached that only wait for Google or for another feature, and need nobody to act.
	Delayed int `json:"delayed,omitempty"`
	// Restoring is set while a halt has clusters to restore, or has restored them.
	Restoring rollout.RestoreCount `json:"restoring,omitzero"`

	// Approvals holds the latest that were given, oldest first.
	Approvals    []Approval           `json:"approvals,omitempty"`
	StageResults rollout.StageResults `json:"stageResults,omitzero"`

	// Sequence numbers the policy's rollouts. An approval names it.
	Sequence  int64     `json:"sequence,omitempty"`
	StartedAt time.Time `json:"startedAt,omitzero"`
	// Scanned says that the clusters which the live revision changes have been found.
	Scanned bool `json:"surveyed,omitempty"`
	// Completed is the last revision whose rollout closed, and Earlier the one before it.
	// Earlier is read only to take over a status of format 1.
	Completed Milestone `json:"completed,omitzero"`
	Earlier   Milestone `json:"earlier,omitzero"`
	// Trusted holds the latest completed revisions that new clusters may be given, oldest first.
	Trusted []Milestone `json:"trusted,omitempty"`
	// LiveFailed says that the live revision has failed on some cluster, even if that is gone.
	LiveFailed bool `json:"liveFailed,omitempty"`
	// LiveWorks says that a cluster has been found healthy with it, though it is not Trusted. It is only looked for when a policy comes after this one.
	LiveWorks bool `json:"liveWorks,omitempty"`
	// FirstLiveAt is when the policy's first revision went live, and EnforcedSince when it last turned
	// to enforce. Either is zero if that was before anything that is remembered.
	FirstLiveAt   time.Time `json:"firstLiveAt,omitzero"`
	EnforcedSince time.Time `json:"enforcedSince,omitzero"`
	// MatchDigest digests the live revision's match, which has been the same since MatchSince.
	MatchDigest string    `json:"matchDigest,omitempty"`
	MatchSince  time.Time `json:"matchSince,omitzero"`
	// UnsettledSince is the start of the earliest rollout that the latest edit may roll back.
	UnsettledSince time.Time `json:"unsettledSince,omitzero"`

	// ResumedAt is when someone last resumed the rollout during a halt.
	ResumedAt time.Time `json:"resumedAt,omitzero"`

	// GatesWrites is false in a status of format 1, which gated revisions instead.
	GatesWrites bool `json:"gatesWrites,omitempty"`
	// SettingsJSON is the policy's rollout block. It is no part of a revision.
	SettingsJSON  string    `json:"settings,omitempty"`
	NextAttemptAt time.Time `json:"nextAttemptAt,omitzero"`
}

// Milestone is a revision whose rollout closed.
type Milestone struct {
	Revision int64     `json:"revision,omitempty"`
	Digest   string    `json:"digest,omitempty"`
	Enforced bool      `json:"enforced,omitempty"`
	At       time.Time `json:"at,omitzero"`
	// LiveFrom and LiveUntil are when it was the live revision. A zero time is no bound.
	LiveFrom  time.Time `json:"liveFrom,omitzero"`
	LiveUntil time.Time `json:"liveUntil,omitzero"`
	// Worked says that some cluster has been healthy with it.
	Worked bool `json:"worked,omitempty"`
}

// Failure is a cluster on which a rollout went wrong.
type Failure struct {
	Cluster string `json:"cluster"`
	Message string `json:"message"`
}

// Approval is a person's leave for one stage of one rollout.
type Approval struct {
	Stage string `json:"stage"`
	// Rollout is the Sequence of the rollout, and Revision what was live then.
	Rollout  int64 `json:"rollout"`
	Revision int64 `json:"revision"`
	// By is who saved it, at At. It is empty if Firestore's event did not say, or never came.
	By string    `json:"by,omitempty"`
	At time.Time `json:"at"`
	// Begun says that a cluster of the stage has had a place under it.
	Begun       bool      `json:"begun,omitempty"`
	WithdrawnAt time.Time `json:"withdrawnAt,omitzero"`
}

// Counts reports whether an approval opens its stage of the rollout.
func (r Rollout) Counts(a Approval) bool {
	return r.Underway() && a.Rollout == r.Sequence && !a.At.Before(r.StartedAt) && a.WithdrawnAt.IsZero()
}

// Approved names the stages that have an approval which counts.
func (r Rollout) Approved() []string {
	var stages []string
	for _, a := range r.Approvals {
		if r.Counts(a) {
			stages = append(stages, a.Stage)
		}
	}
	return stages
}

// Underway reports whether the rollout is open.
func (r Rollout) Underway() bool { return r.State != "" && r.State != rollout.Complete }

// Settings returns the policy's rollout block, as it was last read.
func (r Rollout) Settings() (settings policy.Rollout) {
	_ = json.Unmarshal([]byte(r.SettingsJSON), &settings) // with none, the rollouts fall back on cautious waves
	return settings
}
