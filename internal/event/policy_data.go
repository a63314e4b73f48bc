package event

import (
	"fmt"
	"net/url"
	"regexp"
	"time"

	"github.com/fleet-enroller/enroller/internal/advice"
	"github.com/fleet-enroller/enroller/internal/rollout"
	"github.com/fleet-enroller/enroller/internal/store"
	"github.com/fleet-enroller/enroller/policy"
)

// rolloutData is a rollout's public fields.
type rolloutData struct {
	Summary    string               `json:"summary"`
	Policy     string               `json:"policy"`
	Revision   int64                `json:"revision"`
	Mode       policy.Mode          `json:"mode,omitempty"`
	Sequence   int64                `json:"sequence"`
	State      rollout.Phase        `json:"state"`
	Message    string               `json:"message,omitempty"`
	Fix        string               `json:"fix,omitempty"`
	WaitingFor rollout.WaitingFor   `json:"waitingFor,omitempty"`
	Stage      string               `json:"stage,omitempty"`
	Wave       int                  `json:"wave"`
	Reached    int                  `json:"reached"`
	Total      int                  `json:"total"`
	NotReached int                  `json:"notReached"`
	Delayed    int                  `json:"delayed,omitempty"`
	Restoring  rollout.RestoreCount `json:"restoring,omitzero"`
	StartedAt  time.Time            `json:"startedAt,omitzero"`
	Failures   []store.Failure      `json:"failures,omitempty"`
	Truncated  bool                 `json:"truncated,omitempty"`
}

func (d rolloutData) brief() payload {
	d.Failures = nil
	d.Message = clip(d.Message, longestBriefText)
	d.Truncated = true
	return d
}

// invalidData leaves the policy's text out, since what makes it invalid may be a secret in it. That goes for
// the errors' messages too, which quote what was typed for the few who can read the policy.
type invalidData struct {
	Summary string `json:"summary"`
	Policy  string `json:"policy"`
	// Revision is the one that stays in force, if there is one.
	Revision  int64     `json:"revision,omitempty"`
	EditedAt  time.Time `json:"editedAt,omitzero"`
	Fix       string    `json:"fix"`
	Errors    []mistake `json:"errors,omitempty"`
	Truncated bool      `json:"truncated,omitempty"`
}

// mistake says where an error is.
type mistake struct {
	Field string `json:"field"`
}

// plainPath matches the start of a field's path, for as long as its keys look like the names of fields.
var plainPath = regexp.MustCompile(`^([A-Za-z]{1,40}(\[\d+\])*(\.|$))*`)

// publicField cuts a path at the first key that may be a value, as in "clientSecret:abc" with its space missing.
func publicField(field string) string {
	if plain := plainPath.FindString(field); plain != field {
		return plain + "…"
	}
	return field
}

func (d invalidData) brief() payload {
	d.Errors = nil
	d.Truncated = true
	return d
}

func policyEvent(eventType, id string, status store.PolicyStatus, data payload) store.Event {
	return store.Event{Type: eventType, Time: status.UpdatedAt, Subject: "policies/" + url.PathEscape(id), Policy: id, Data: encode(data)}
}

func invalidEvent(id string, status store.PolicyStatus) store.Event {
	var mistakes []mistake
	for _, issue := range status.Errors {
		mistakes = append(mistakes, mistake{Field: publicField(issue.Field)})
	}
	happened := "is invalid."
	if first := mistakes[0].Field; first != "" {
		happened = fmt.Sprintf("is invalid. Errors: %d, the first at %s", len(mistakes), first)
	}
	return policyEvent(policyInvalid, id, status, invalidData{
		Summary:  summary("Policy", id, happened),
		Policy:   id,
		Revision: status.LiveRevision,
		EditedAt: status.EditedAt,
		Fix:      "Correct the policy, and save it again. Its document in policyStatus says what is wrong with each field.",
		Errors:   mistakes,
	})
}

func rolloutEvent(eventType, id string, status store.PolicyStatus) store.Event {
	r := status.Rollout
	if eventType == rolloutApprovalNeeded {
		r.Stage = r.ToApprove // during a halt, the first stage that waits may be another
	}
	happened, fix := rolloutWords(eventType, id, r)
	return policyEvent(eventType, id, status, rolloutData{
		Summary:    summary(rolloutName(id, status), happened),
		Policy:     id,
		Revision:   status.LiveRevision,
		Mode:       status.Mode,
		Sequence:   r.Sequence,
		State:      r.State,
		Message:    r.Message,
		Fix:        fix,
		WaitingFor: r.WaitingFor,
		Stage:      r.Stage,
		Wave:       r.Wave,
		Reached:    r.Reached,
		Total:      r.Total,
		NotReached: r.NotReached,
		Delayed:    r.Delayed,
		Restoring:  r.Restoring,
		StartedAt:  r.StartedAt,
		Failures:   r.Failures,
	})
}

// rolloutName starts a summary. It says so if the revision stops enforcing the policy, which would otherwise read as an edit that applies it.
func rolloutName(id string, status store.PolicyStatus) string {
	var effect string
	switch {
	case status.Mode == policy.Off && status.Deleted:
		effect = " which deletes it,"
	case status.Mode == policy.Off:
		effect = " which turns it off,"
	case status.Mode == policy.DryRun:
		effect = " which makes it a dry run,"
	}
	return fmt.Sprintf("The rollout of policy %s, revision %d,%s", id, status.LiveRevision, effect)
}

// rolloutWords returns what follows the rollout's name in a summary, and what a person can do.
func rolloutWords(eventType, id string, r store.Rollout) (happened, fix string) {
	switch {
	case eventType == rolloutStarted && r.State == rollout.Halted:
		return "has started under an earlier halt, which ends only if the revision deals with its cause.", ""
	case eventType == rolloutStarted:
		return "has started.", ""
	case eventType == rolloutApprovalNeeded:
		return fmt.Sprintf("needs approval of stage %s.", r.ToApprove), advice.ApproveCommand(id, r)
	case eventType == rolloutHalted:
		return "is halted. " + r.Message, advice.Fix(id, r)
	case eventType == rolloutRolledBack:
		restored := r.Restoring.Restored
		return fmt.Sprintf("is rolled back, and stays halted. Clusters restored: %d of %d.", restored, restored+r.Restoring.NotRestored), advice.Fix(id, r)
	default:
		return "is complete. " + r.Message, ""
	}
}
