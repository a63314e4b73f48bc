package revision

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/rollout"
	"github.com/fleet-enroller/enroller/internal/store"
	"github.com/fleet-enroller/enroller/policy"
)

// This file holds the pure changes to the rollout in a policy's status.

const (
	mostTrusted        = 3
	mostFailuresListed = 20
	// scanFallback is when a new rollout is looked at if its scan has not handed anything over by then.
	scanFallback = 10 * time.Minute
)

// withSettings takes in the policy's rollout block. parsed is nil for a policy that was deleted.
func withSettings(r store.Rollout, parsed *policy.Policy, valid bool) store.Rollout {
	settings := r.Settings()
	switch {
	case parsed == nil:
		settings.Paused = false // nobody could lift it any more
	case valid || r.SettingsJSON == "":
		settings = parsed.Rollout
	default:
		settings.Paused = settings.Paused || parsed.Rollout.Paused // a typo elsewhere must neither block a pause nor lift one
	}
	text, _ := json.Marshal(settings) // plain data
	r.SettingsJSON = string(text)
	return r
}

// withNewStages lets a revision that was completed before the policy had stages count as having passed them.
func withNewStages(status store.PolicyStatus, before policy.Rollout) store.Rollout {
	r := status.Rollout
	if len(before.Stages) == 0 && len(r.Settings().Stages) > 0 && trustsLive(status) {
		r.StageResults = rollout.StageResults{AllPassed: true}
	}
	return r
}

// beginRollout returns the status of a policy whose new revision has just gone live. old is its status until now.
func beginRollout(status, old store.PolicyStatus, now time.Time) store.PolicyStatus {
	r := status.Rollout
	r.UnsettledSince = unsettledSince(r, now)
	r.Trusted = slices.Clone(r.Trusted)
	if last := len(r.Trusted) - 1; last >= 0 && r.Trusted[last].LiveUntil.IsZero() {
		r.Trusted[last].LiveUntil = now
	}
	if old.LiveRevision == 0 {
		r.FirstLiveAt = now
	}
	if status.Mode == policy.Enforce && old.Mode != policy.Enforce {
		r.EnforcedSince = now
	}
	changesNothing := status.Mode != policy.Enforce && old.Mode != policy.Enforce && status.LastEnforced == old.LastEnforced && !r.Underway()

	r.GatesWrites = true
	r.Sequence = max(r.Sequence+1, status.LiveRevision)
	r.StartedAt = now
	r.Scanned = false
	r.LiveFailed = false
	r.LiveWorks = false
	r.Unreadable = 0
	r.StageResults = rollout.StageResults{}
	r.NextAttemptAt = now.Add(scanFallback)
	// An edit does not end a halt by itself, so a halted rollout stays so until it has been judged again.
	if r.State != rollout.Halted {
		r.State = rollout.Progressing
		if r.Settings().Paused {
			r.State = rollout.Paused
		}
		r.Message = rollout.Finding
		r.WaitingFor = ""
		r.ToApprove = ""
		r.Stage = ""
		r.Wave = 0
		r.Reached = 0
		r.Total = 0
	}
	status.Rollout = r
	if changesNothing {
		return completeAtOnce(status, now)
	}
	return status
}

// withMatch notes when a policy's match last changed, given that of the revision that has just gone live.
func withMatch(r store.Rollout, live *policy.Policy, now time.Time) store.Rollout {
	if live == nil {
		return r
	}
	if digest := live.ValueDigest("match"); digest != r.MatchDigest {
		r.MatchDigest = digest
		r.MatchSince = now
	}
	return r
}

// unsettledSince returns how far back an edit made now may roll back: over the rollouts that are
// unfinished, or over the one that closed within the last day.
func unsettledSince(r store.Rollout, now time.Time) time.Time {
	switch {
	case r.Underway() && !r.UnsettledSince.IsZero():
		return r.UnsettledSince
	case r.Underway(), now.Sub(r.Completed.At) < rollout.RollbackWindow:
		return r.StartedAt
	default:
		return now
	}
}

// completeAtOnce closes the rollout of a revision that can change no cluster.
func completeAtOnce(status store.PolicyStatus, now time.Time) store.PolicyStatus {
	status.Rollout.Scanned = true
	return withProgress(status, rollout.Status{Phase: rollout.Complete}, now)
}

// asIfAlwaysLive completes a first revision, and makes it older than every cluster.
func asIfAlwaysLive(status store.PolicyStatus, now time.Time) store.PolicyStatus {
	status = completeAtOnce(status, now)
	status.Rollout.FirstLiveAt = time.Time{}
	status.Rollout.EnforcedSince = time.Time{}
	status.Rollout.MatchSince = time.Time{}
	status.Rollout.Trusted = latestOf(status.Rollout.Trusted, 1)
	status.Rollout.Trusted[0].LiveFrom = time.Time{}
	return status
}

// withProgress returns a policy's status with what the rollouts now say of it.
func withProgress(status store.PolicyStatus, progress rollout.Status, now time.Time) store.PolicyStatus {
	r := status.Rollout
	r.NotReached = progress.NotReached()
	r.Delayed = progress.Delayed
	r.Stuck = progress.Stuck
	r.Rejudging = progress.Rejudging
	r.Failures = nil
	for _, f := range progress.Failures[:min(len(progress.Failures), mostFailuresListed)] {
		r.Failures = append(r.Failures, store.Failure{Cluster: f.Cluster.Name, Message: f.Message})
		if slices.Contains(slices.Collect(maps.Values(f.Texts)), status.LiveDigest) {
			r.LiveFailed = true
		}
	}
	if !progress.Idle {
		opens := !r.Underway() && progress.Phase != rollout.Complete // a cluster has turned up that needs a place
		if opens || progress.Renewed {
			r.Sequence++
			r.StartedAt = now
		}
		r.Approvals = withBegun(r, progress.Begun)
		r.State = progress.Phase
		r.WaitingFor = progress.WaitingFor
		r.HaltCause = progress.HaltCause
		r.ToApprove = progress.ToApprove
		r.Stage = progress.Stage
		r.StageResults = progress.StageResults
		r.Wave = progress.Wave
		r.Reached = progress.Reached
		r.Total = progress.Total
		r.Restoring = progress.Restoring
		r.NextAttemptAt = progress.NextAt
	}
	r.Message = statusMessage(status, r, progress)
	status.Rollout = r
	if progress.Phase == rollout.Complete {
		status.Rollout = withMilestone(status, progress, now)
	}
	return status
}

func statusMessage(status store.PolicyStatus, r store.Rollout, progress rollout.Status) string {
	parts := []string{progress.Message, progress.WhyNotReached()}
	if r.Unreadable > 0 {
		parts = append(parts, fmt.Sprintf("%d projects or folders could not be read.", r.Unreadable))
	}
	switch {
	case r.Underway():
	case status.Deleted && status.Mode == policy.Off:
		parts[0] = "The policy is deleted, and no cluster waits for that."
	case r.NotReached == 0 && r.Unreadable == 0:
		parts[0] = fmt.Sprintf("Revision %d applies to every cluster that it matches.", status.LiveRevision)
	default:
		parts[0] = fmt.Sprintf("No cluster waits for revision %d.", status.LiveRevision)
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	if len(parts) > 1 {
		parts[0] = strings.TrimRight(parts[0], ". ") + "." // a halt's ends in Google's words, which may have no full stop
	}
	return strings.Join(parts, " ")
}

// withMilestone notes that the live revision's rollout has closed. New clusters get the revision
// from then on, unless it left clusters unreached or failing and has worked on none, or was never approved for them.
func withMilestone(status store.PolicyStatus, progress rollout.Status, now time.Time) store.Rollout {
	r := status.Rollout
	milestone := store.Milestone{Revision: status.LiveRevision, Digest: status.LiveDigest, Enforced: status.Mode == policy.Enforce, At: now}
	if r.Completed.Revision != milestone.Revision {
		r.Earlier = r.Completed
		r.Completed = milestone
	}
	leftNothing := r.NotReached == 0 && r.Unreadable == 0 && len(r.Failures) == 0 && !r.LiveFailed
	if leftNothing && len(r.Settings().Stages) > 0 {
		r.StageResults = rollout.StageResults{AllPassed: true}
	}
	r.Trusted = slices.Clone(r.Trusted)
	switch {
	case trustsLive(status):
		last := &r.Trusted[len(r.Trusted)-1]
		last.Worked = last.Worked || progress.Worked
	case leftNothing || progress.Worked && !progress.Unapproved:
		milestone.LiveFrom = status.LiveAt
		milestone.Worked = progress.Worked
		r.Trusted = latestOf(append(r.Trusted, milestone), mostTrusted)
	}
	return r
}

// trustsLive reports whether new clusters may be given the policy's live revision.
func trustsLive(status store.PolicyStatus) bool {
	trusted := status.Rollout.Trusted
	return len(trusted) > 0 && trusted[len(trusted)-1].Revision == status.LiveRevision
}

func latestOf(milestones []store.Milestone, n int) []store.Milestone {
	return milestones[max(0, len(milestones)-n):]
}

// selectsDigest digests what the catalog takes from a status. When it changes, cached catalogs are out of date.
func selectsDigest(status store.PolicyStatus) string {
	r := status.Rollout
	var trusted []int64
	for _, m := range r.Trusted {
		trusted = append(trusted, m.Revision)
	}
	return feature.Digest(status.LiveRevision, status.Guard, status.PendingMatch, status.GoesLiveAt.IsZero(), r.State, r.Scanned, r.SettingsJSON, trusted, r.Approved())
}

// announcement digests what a policy's clusters have to be scanned for.
func announcement(status store.PolicyStatus) string {
	if status.LiveRevision == 0 && status.Guard == "" && status.Announced == "" {
		return ""
	}
	return feature.Digest(status.LiveRevision, status.Guard)
}

// scheduled returns the status with the time at which the tick next picks the policy up.
func scheduled(status store.PolicyStatus, now time.Time) store.PolicyStatus {
	times := []time.Time{status.GoesLiveAt, status.Rollout.NextAttemptAt}
	if announcement(status) != status.Announced {
		times = append(times, now.Add(time.Minute)) // in case this instance dies before announcing
	}
	if len(status.Cycle) > 0 {
		times = append(times, status.EditedAt) // it stays due, since an edit of any policy in the cycle may end it
	}
	times = slices.DeleteFunc(times, time.Time.IsZero)
	status.NextAttemptAt = time.Time{}
	if len(times) > 0 {
		status.NextAttemptAt = slices.MinFunc(times, time.Time.Compare)
	}
	return status
}
