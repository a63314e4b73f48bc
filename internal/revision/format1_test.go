package revision

import (
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/internal/store"
)

func TestWithHistory(t *testing.T) {
	enforced := func(revision int64) store.Milestone {
		return store.Milestone{Revision: revision, Enforced: true, At: hoursAgo(9)}
	}
	dryRun := func(revision int64) store.Milestone { return store.Milestone{Revision: revision, At: hoursAgo(9)} }
	liveAt := hoursAgo(2)
	until := func(m store.Milestone) store.Milestone {
		m.LiveUntil = liveAt
		return m
	}
	// The live revision is 3.
	tests := []struct {
		name                       string
		stored                     store.Rollout
		trusted                    []store.Milestone
		firstLiveAt, enforcedSince time.Time
	}{
		{name: "it has completed", stored: store.Rollout{Completed: enforced(3), Earlier: enforced(2)}, trusted: []store.Milestone{enforced(3)}},
		{name: "it has not", stored: store.Rollout{Completed: enforced(2), Earlier: enforced(1)}, trusted: []store.Milestone{until(enforced(2))}},
		{name: "none ever has", firstLiveAt: liveAt, enforcedSince: liveAt},
		{name: "it is turning to enforce", stored: store.Rollout{Completed: dryRun(2)}, trusted: []store.Milestone{until(dryRun(2))}, enforcedSince: liveAt},
		{name: "it turned to enforce", stored: store.Rollout{Completed: enforced(3), Earlier: dryRun(2)}, trusted: []store.Milestone{enforced(3)}, enforcedSince: liveAt},
		{name: "the one before it did", stored: store.Rollout{Completed: enforced(2), Earlier: dryRun(1)}, trusted: []store.Milestone{until(enforced(2))}, enforcedSince: hoursAgo(9)},
		{name: "a status of today's format is left alone", stored: store.Rollout{GatesWrites: true, Completed: enforced(3)}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			status := store.PolicyStatus{LiveRevision: 3, LiveAt: liveAt, Rollout: tt.stored}
			status.Rollout.StartedAt = liveAt
			got := withHistory(status)
			same(t, "the trusted revisions", got.Rollout.Trusted, tt.trusted)
			same(t, "firstLiveAt", got.Rollout.FirstLiveAt, tt.firstLiveAt)
			same(t, "enforcedSince", got.Rollout.EnforcedSince, tt.enforcedSince)
			same(t, "the status, filled in twice", withHistory(got), got)
		})
	}
}
