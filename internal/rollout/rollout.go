// Package rollout stages a change in waves, so that a bad one stops at one cluster. It decides which
// clusters may have a policy's live revision; the reconciler does the rest.
// It may import enroll, policy and internal/store.
package rollout

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/store"
	"github.com/fleet-enroller/enroller/policy"
)

// rollbackWindow is how long after a revision completed that going back to the one before it skips
// the waves. Later, the old text is no longer known to work.
const rollbackWindow = 24 * time.Hour

// Settings returns a rollout's settings, as last read from its policy.
func Settings(r store.Rollout) (settings policy.Rollout) {
	_ = json.Unmarshal([]byte(r.Settings), &settings) // with none, there is one wave
	return settings
}

// Configure takes in the policy's rollout block. parsed is nil for a policy that was deleted.
func Configure(r *store.Rollout, parsed *policy.Policy, valid bool) {
	settings := Settings(*r)
	switch {
	case parsed == nil:
		settings.Paused = false // nobody could lift it any more
	case valid || r.Settings == "":
		settings = parsed.Rollout
	default:
		settings.Paused = settings.Paused || parsed.Rollout.Paused // a typo elsewhere must neither block a pause nor lift one
	}
	text, _ := json.Marshal(settings) // plain data
	if changed := r.Settings != string(text); changed && r.State == store.Halted || changed && r.Underway() && r.Surveyed {
		r.NextAttemptAt = r.StartedAt
	}
	r.Settings = string(text)
	if r.State == store.Progressing || r.State == store.Paused {
		r.State = running(settings)
	}
}

func running(settings policy.Rollout) store.RolloutState {
	if settings.Paused {
		return store.Paused
	}
	return store.Progressing
}

// Begin starts a rollout of what is now live, in place of any that is underway. previous is the
// revision that was live until now.
func Begin(status *store.PolicyStatus, previous int64, now time.Time) {
	old := status.Rollout
	r := store.Rollout{
		State: running(Settings(old)), Message: "Finding the clusters that change.", Settings: old.Settings,
		Sequence: max(old.Sequence+1, status.LiveRevision), StartedAt: now, Completed: old.Completed, Earlier: old.Earlier, Followed: old.Followed,
	}
	r.Since = r.Sequence
	newText := previous != status.LiveRevision
	if old.Underway() {
		r.Since, r.Unfinished = old.Since, old.Unfinished
		if !slices.Contains(r.Unfinished, previous) {
			r.Unfinished = append(slices.Clone(r.Unfinished), previous)
		}
		r.Rollback = newText && status.LiveDigest == old.Completed.Digest
		r.Remedy = r.Rollback || old.State == store.Halted || len(old.Failures) > 0 || old.Remedy && old.Wave <= 1
		if !r.Rollback {
			r.Suspects = slices.Clone(old.Suspects)
			for _, failure := range old.Failures {
				r.Suspects = append(r.Suspects, failure.Cluster)
			}
			slices.Sort(r.Suspects)
			r.Suspects = slices.Compact(r.Suspects)
		}
	} else {
		r.Rollback = newText && old.Earlier.Enforced && old.Completed.Enforced && status.LiveDigest == old.Earlier.Digest &&
			now.Sub(old.Completed.At) < rollbackWindow
	}
	status.Rollout = r
	if status.Mode != policy.Enforce && !old.Completed.Enforced && !old.Underway() {
		Finish(status, now) // nothing was enforced and nothing will be
	}
}

// Finish gives every cluster the live revision.
func Finish(status *store.PolicyStatus, now time.Time) {
	old := status.Rollout
	r := store.Rollout{
		State: store.Complete, Message: fmt.Sprintf("Revision %d applies to every cluster that it matches.", status.LiveRevision),
		Wave: old.Wave, Reached: old.Total, Total: old.Total, Failures: old.Failures, Sequence: old.Sequence, StartedAt: old.StartedAt, Settings: old.Settings,
		Completed: old.Completed, Earlier: old.Earlier, Followed: map[string]string{},
	}
	if old.Completed.Digest != status.LiveDigest {
		r.Earlier, r.Completed.At = old.Completed, now
	}
	r.Completed.Revision, r.Completed.Digest, r.Completed.Enforced = status.LiveRevision, status.LiveDigest, status.Mode == policy.Enforce
	if old.Rollback {
		r.Earlier = store.Milestone{} // what was rolled back from is not a text to go back to
	}
	maps.Copy(r.Followed, old.Followed)
	maps.Copy(r.Followed, old.Defaults)
	status.Rollout = r
}

// Selects digests what decides the policies that clusters get. When it changes, cached catalogs are out of date.
func Selects(status store.PolicyStatus) string {
	r := status.Rollout
	return feature.Digest(status.LiveRevision, status.Guard, r.State, r.Sequence, r.Surveyed, r.Admitted, Settings(r).Canaries)
}

// Announcement digests what a policy's clusters have to be surveyed for.
func Announcement(status store.PolicyStatus) string {
	if status.LiveRevision == 0 && status.Guard == "" && status.Announced == "" {
		return ""
	}
	return feature.Digest(status.LiveRevision, status.Guard, status.Rollout.Sequence, status.Rollout.Underway())
}

// Schedule sets when the tick next picks the policy up.
func Schedule(status *store.PolicyStatus, now time.Time) {
	times := []time.Time{status.GoesLiveAt, status.Rollout.NextAttemptAt}
	if Announcement(*status) != status.Announced {
		times = append(times, now.Add(time.Minute)) // in case this instance dies before announcing
	}
	status.NextAttemptAt = time.Time{}
	if times = slices.DeleteFunc(times, time.Time.IsZero); len(times) > 0 {
		status.NextAttemptAt = slices.MinFunc(times, time.Time.Compare)
	}
}
