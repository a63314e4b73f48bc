package revision

import (
	"context"
	"maps"
	"slices"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/rollout"
	"github.com/fleet-enroller/enroller/internal/store"
	"github.com/fleet-enroller/enroller/policy"
)

// Format 1 gated revisions rather than writes. This file takes its statuses over.

// leftOpen reports whether a status has a rollout of format 1 that the rollouts have yet to take over.
func leftOpen(status store.PolicyStatus) bool {
	return status.Rollout.Underway() && !status.Rollout.GatesWrites
}

// withHistory fills in, for a status of format 1, what it says about the policy's past.
func withHistory(status store.PolicyStatus) store.PolicyStatus {
	r := status.Rollout
	if r.GatesWrites || status.LiveRevision == 0 {
		return status
	}
	r.Trusted = nil
	if completed := r.Completed; completed.Revision != 0 {
		if completed.Revision != status.LiveRevision {
			completed.LiveUntil = r.StartedAt
		}
		r.Trusted = []store.Milestone{completed}
	} else {
		r.FirstLiveAt = status.LiveAt
	}
	switch {
	case !r.Completed.Enforced:
		r.EnforcedSince = status.LiveAt
	case !r.Earlier.Enforced && r.Completed.Revision == status.LiveRevision:
		r.EnforcedSince = status.LiveAt
	case !r.Earlier.Enforced:
		r.EnforcedSince = r.Completed.At
	}
	status.Rollout = r
	return status
}

// takenOver returns the status of a rollout that the rollouts' state has inherited. Its clusters are
// scanned again, so that they ask for their places.
func takenOver(status store.PolicyStatus) store.PolicyStatus {
	status = withHistory(status)
	status.Rollout.GatesWrites = true
	status.Rollout.Scanned = false
	status.Rollout.UnsettledSince = status.Rollout.StartedAt
	return status
}

// readUnfinished gathers what a rollout of format 1 knew.
func (r *Rollouts) readUnfinished(ctx context.Context, id string, status store.PolicyStatus) (rollout.Unfinished, error) {
	u := rollout.Unfinished{Policy: id}
	queue, err := r.Store.Format1Queue(ctx, id)
	if err != nil {
		return u, err
	}
	for _, failure := range status.Rollout.Failures {
		u.Failed = append(u.Failed, rollout.FailedCluster{Cluster: clusterNamed(failure.Cluster), Message: failure.Message})
	}
	for _, e := range queue[:min(len(queue), status.Rollout.Reached)] {
		failed := slices.ContainsFunc(status.Rollout.Failures, func(f store.Failure) bool { return f.Cluster == e.Cluster })
		if !e.Excused && !failed {
			u.Reached = append(u.Reached, rollout.Reached{Cluster: clusterNamed(e.Cluster), ID: e.ID})
		}
	}
	live, err := r.Store.Revision(ctx, id, status.LiveRevision)
	if err != nil {
		return u, err
	}
	completed, err := r.Store.Revision(ctx, id, status.Rollout.Completed.Revision)
	u.Values = newValues(compile(id, live.Value.Document).policy, compile(id, completed.Value.Document).policy)
	return u, err
}

func clusterNamed(name string) rollout.Cluster {
	target, _ := enroll.ParseTarget(name) // it was written from a target
	return rollout.Cluster{Record: target.RecordID(), Name: name}
}

// newValues returns the feature settings of one revision that an earlier one does not have. Either may be nil.
func newValues(live, earlier *policy.Policy) rollout.Changes {
	if live == nil {
		return nil
	}
	var changes rollout.Changes
	for _, field := range slices.Sorted(maps.Keys(feature.Spec(live.Document()).Leaves())) {
		value := live.ValueDigest(field)
		isNew := earlier == nil || earlier.ValueDigest(field) != value
		if field.Within("features") && isNew {
			changes = append(changes, rollout.Change{Policy: live.ID, Field: string(field), Value: value})
		}
	}
	return changes
}
