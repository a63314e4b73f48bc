package revision

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/fleet-enroller/enroller/internal/rollout"
	"github.com/fleet-enroller/enroller/internal/store"
	"github.com/fleet-enroller/enroller/policy"
)

func hoursAgo(n time.Duration) time.Time { return noon.Add(-n * time.Hour) }

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// settled is a policy whose first revision went live 100 hours ago, and completed an hour later.
func settled(changes ...func(*store.PolicyStatus)) store.PolicyStatus {
	first := store.Milestone{Revision: 1, Enforced: true, At: hoursAgo(99), LiveFrom: hoursAgo(100)}
	status := store.PolicyStatus{LiveRevision: 1, LiveAt: hoursAgo(100), Mode: policy.Enforce, Rollout: store.Rollout{
		State: rollout.Complete, Sequence: 1, StartedAt: hoursAgo(100), Scanned: true, Wave: 3, Reached: 9, Total: 9, GatesWrites: true,
		Completed: first, Trusted: []store.Milestone{first}, FirstLiveAt: hoursAgo(100), EnforcedSince: hoursAgo(100),
	}}
	for _, change := range changes {
		change(&status)
	}
	return status
}

// editedAt returns the status once a further revision has gone live.
func editedAt(at time.Time, old store.PolicyStatus, mode policy.Mode) store.PolicyStatus {
	status := old
	status.LiveRevision++
	status.LiveAt = at
	status.Mode = mode
	return beginRollout(status, old, at)
}

func trustedRevisions(status store.PolicyStatus) []int64 {
	var revisions []int64
	for _, m := range status.Rollout.Trusted {
		revisions = append(revisions, m.Revision)
	}
	return revisions
}

func TestBeginRollout(t *testing.T) {
	dryRun := settled(func(s *store.PolicyStatus) { s.Mode = policy.DryRun })
	halted := settled(func(s *store.PolicyStatus) { s.Rollout.State = rollout.Halted })
	paused := settled(func(s *store.PolicyStatus) {
		s.Rollout = withSettings(s.Rollout, &policy.Policy{Rollout: policy.Rollout{Paused: true}}, true)
	})
	tests := []struct {
		name          string
		old           store.PolicyStatus
		mode          policy.Mode
		state         rollout.Phase
		enforcedSince time.Time
		trusted       []int64
	}{
		{name: "a first revision", mode: policy.Enforce, state: rollout.Progressing, enforcedSince: noon},
		{name: "an edit", old: settled(), mode: policy.Enforce, state: rollout.Progressing, enforcedSince: hoursAgo(100), trusted: []int64{1}},
		{name: "an edit while paused", old: paused, mode: policy.Enforce, state: rollout.Paused, enforcedSince: hoursAgo(100), trusted: []int64{1}},
		{name: "an edit does not end a halt", old: halted, mode: policy.Enforce, state: rollout.Halted, enforcedSince: hoursAgo(100), trusted: []int64{1}},
		{name: "turning to enforce", old: dryRun, mode: policy.Enforce, state: rollout.Progressing, enforcedSince: noon, trusted: []int64{1}},
		{name: "turning off can drop fields", old: settled(), mode: policy.Off, state: rollout.Progressing, enforcedSince: hoursAgo(100), trusted: []int64{1}},
		{name: "an edit of a dry run changes no cluster", old: dryRun, mode: policy.DryRun, state: rollout.Complete, enforcedSince: hoursAgo(100), trusted: []int64{1, 2}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got := editedAt(noon, tt.old, tt.mode)
			same(t, "the state", got.Rollout.State, tt.state)
			same(t, "enforcedSince", got.Rollout.EnforcedSince, tt.enforcedSince)
			same(t, "the trusted revisions", trustedRevisions(got), tt.trusted)
			same(t, "whether its clusters have been found", got.Rollout.Scanned, tt.state == rollout.Complete)
			same(t, "whether it is looked at again", got.Rollout.NextAttemptAt.After(noon), tt.state != rollout.Complete)
		})
	}
}

func TestBeginRolloutEndsTheTrustedRevisionsTimeOnce(t *testing.T) {
	old := settled()
	got := editedAt(noon, editedAt(hoursAgo(1), old, policy.Enforce), policy.Enforce)
	same(t, "liveUntil", got.Rollout.Trusted[0].LiveUntil, hoursAgo(1))
	same(t, "firstLiveAt", got.Rollout.FirstLiveAt, hoursAgo(100))
	same(t, "the old status", old, settled())
}

func TestHowFarBackAnEditMayRollBack(t *testing.T) {
	unfinished := editedAt(hoursAgo(50), settled(), policy.Enforce)
	closed := func(at time.Time) store.PolicyStatus {
		return withProgress(unfinished, rollout.Status{Phase: rollout.Complete}, at)
	}
	tests := []struct {
		name string
		old  store.PolicyStatus
		want time.Time
	}{
		{name: "over an unfinished rollout", old: unfinished, want: hoursAgo(50)},
		{name: "over two", old: editedAt(hoursAgo(30), unfinished, policy.Enforce), want: hoursAgo(50)},
		{name: "over one that closed within a day", old: closed(hoursAgo(23)), want: hoursAgo(50)},
		{name: "not over one that closed before", old: closed(hoursAgo(25)), want: noon},
	}
	for _, tt := range tests {
		same(t, tt.name, editedAt(noon, tt.old, policy.Enforce).Rollout.UnsettledSince, tt.want)
	}
}

func TestWhichRevisionsNewClustersMayGet(t *testing.T) {
	held := map[string]int{"OnHold": 2}
	failures := []rollout.Failure{{Message: "it broke"}}
	tests := []struct {
		name       string
		progress   rollout.Status
		unreadable int
		completed  int64
		trusted    []int64
	}{
		{name: "not one that is progressing", progress: rollout.Status{Phase: rollout.Progressing, Worked: true}, completed: 1, trusted: []int64{1}},
		{name: "nor a halted one", progress: rollout.Status{Phase: rollout.Halted, Worked: true}, completed: 1, trusted: []int64{1}},
		{name: "one that completed", progress: rollout.Status{Phase: rollout.Complete}, completed: 2, trusted: []int64{1, 2}},
		{name: "not if it left clusters unreached", progress: rollout.Status{Phase: rollout.Complete, Unreached: held}, completed: 2, trusted: []int64{1}},
		{name: "or projects unread", progress: rollout.Status{Phase: rollout.Complete}, unreadable: 1, completed: 2, trusted: []int64{1}},
		{name: "or only failed", progress: rollout.Status{Phase: rollout.Complete, Failures: failures}, completed: 2, trusted: []int64{1}},
		{name: "unless it has worked", progress: rollout.Status{Phase: rollout.Complete, Unreached: held, Worked: true}, completed: 2, trusted: []int64{1, 2}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			status := editedAt(hoursAgo(1), settled(), policy.Enforce)
			status.Rollout.Unreadable = tt.unreadable
			got := withProgress(status, tt.progress, noon)
			same(t, "the completed revision", got.Rollout.Completed.Revision, tt.completed)
			same(t, "the trusted revisions", trustedRevisions(got), tt.trusted)
		})
	}
}

func TestALatecomersRollout(t *testing.T) {
	open := withProgress(settled(), rollout.Status{Phase: rollout.Progressing, Wave: 1, Reached: 1, Total: 2}, noon)
	same(t, "sequence, wave, reached and total", []int{int(open.Rollout.Sequence), open.Rollout.Wave, open.Rollout.Reached, open.Rollout.Total}, []int{2, 1, 1, 2})
	same(t, "its start", open.Rollout.StartedAt, noon)
	same(t, "the trusted revisions while it is open", trustedRevisions(open), []int64{1})

	closed := withProgress(open, rollout.Status{Phase: rollout.Complete, Worked: true}, noon)
	want := settled().Rollout.Trusted
	want[0].Worked = true
	same(t, "the trusted revisions afterwards", closed.Rollout.Trusted, want)
	same(t, "when the revision completed", closed.Rollout.Completed.At, hoursAgo(99))
	same(t, "the status that it was made from", open.Rollout.Trusted[0].Worked, false)
}

func TestOnlyTheLatestTrustedRevisionsAreKept(t *testing.T) {
	status := settled()
	for range 4 {
		status = withProgress(editedAt(noon, status, policy.Enforce), rollout.Status{Phase: rollout.Complete}, noon)
	}
	same(t, "the trusted revisions", trustedRevisions(status), []int64{3, 4, 5})
	same(t, "the one before the completed one", status.Rollout.Earlier.Revision, 4)
}

func TestTheStatusSaysWhatWasNotReached(t *testing.T) {
	held := map[string]int{"OnHold": 2}
	tests := []struct {
		name       string
		progress   rollout.Status
		unreadable int
		notReached int
		message    string
	}{
		{name: "nothing", progress: rollout.Status{Phase: rollout.Complete}, message: "Revision 1 applies to every cluster that it matches."},
		{
			name: "clusters", progress: rollout.Status{Phase: rollout.Complete, Unreached: held},
			notReached: 2, message: "No cluster waits for revision 1. 2 clusters have not been reached: 2 OnHold.",
		},
		{
			name: "clusters, with no rollout open", progress: rollout.Status{Idle: true, Unreached: held},
			notReached: 2, message: "No cluster waits for revision 1. 2 clusters have not been reached: 2 OnHold.",
		},
		{
			name: "projects", progress: rollout.Status{Phase: rollout.Complete}, unreadable: 3,
			message: "No cluster waits for revision 1. 3 projects or folders could not be read.",
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got := withProgress(settled(func(s *store.PolicyStatus) { s.Rollout.Unreadable = tt.unreadable }), tt.progress, noon).Rollout
			same(t, "the state", got.State, rollout.Complete)
			same(t, "notReached", got.NotReached, tt.notReached)
			same(t, "the message", got.Message, tt.message)
		})
	}
}
