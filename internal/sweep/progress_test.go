package sweep

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/store"
)

func TestShareIsFull(t *testing.T) {
	for _, tc := range []struct {
		done    share
		elapsed time.Duration
		want    bool
	}{
		{done: share{steps: 9000, projects: 199, clusters: 1999}, elapsed: 45 * time.Second},
		{done: share{projects: 200}, want: true},
		{done: share{clusters: 2000}, want: true},
		{done: share{projects: 1}, elapsed: 46 * time.Second, want: true},
		{done: share{steps: 1}, elapsed: 46 * time.Second, want: true},
		{done: share{clusters: 1}, elapsed: 46 * time.Second, want: true},
		{elapsed: time.Hour},
	} {
		if got := tc.done.isFull(tc.elapsed); got != tc.want {
			t.Errorf("%+v: got %t", tc, got)
		}
	}
}

func TestPastPart(t *testing.T) {
	task := store.Task{Remaining: []string{"a", "b"}, ResumeAfter: map[string]string{"a": "a_1", "z": "z_1"}}
	for stoppedAfter, want := range map[string]store.Task{
		"a_2": {Remaining: []string{"a", "b"}, ResumeAfter: map[string]string{"a": "a_2", "z": "z_1"}},
		"":    {Remaining: []string{"b"}, ResumeAfter: map[string]string{"z": "z_1"}, Tally: store.Tally{Projects: 1}},
	} {
		if diff := cmp.Diff(want, pastPart(task, stoppedAfter)); diff != "" {
			t.Errorf("stopped after %q (-want +got):\n%s", stoppedAfter, diff)
		}
	}
}

func TestWorthAnotherRound(t *testing.T) {
	for name, tc := range map[string]struct {
		round      int
		unreadable []Unreadable
		want       bool
	}{
		"all was read":          {},
		"a lasting fault":       {unreadable: []Unreadable{{Err: errDenied}}},
		"a passing fault too":   {unreadable: []Unreadable{{Err: errDenied}, {Err: errBusy}}, want: true},
		"the second round":      {round: 1, unreadable: []Unreadable{{Err: errBusy}}, want: true},
		"the third is the last": {round: 2, unreadable: []Unreadable{{Err: errBusy}}},
	} {
		if got := worthAnotherRound(tc.round, tc.unreadable); got != tc.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestNextRoundWaitsForRetryAfter(t *testing.T) {
	for retryAfter, wait := range map[time.Duration]time.Duration{0: 2 * time.Minute, time.Hour: time.Hour} {
		unreadable := []Unreadable{{Err: &enroll.Fault{Kind: enroll.Throttled, RetryAfter: retryAfter}}, {Err: errBusy}}
		notBefore := retryNotBefore(time.Time{}, unreadable, noon)
		got := nextRound(store.Task{Round: 1, NextRound: []string{"acme-prod"}, NotBefore: notBefore}, noon)
		want := store.Task{Round: 2, Remaining: []string{"acme-prod"}, NotBefore: noon.Add(retryAfter), NextAttemptAt: noon.Add(wait)}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("Retry-After %s (-want +got):\n%s", retryAfter, diff)
		}
	}
}

func TestFinished(t *testing.T) {
	now := noon.Add(5 * time.Minute)
	last := &store.Tally{Projects: 3, FinishedAt: now}
	for _, want := range []store.Task{
		{Kind: store.Sweep, Last: last, NextAttemptAt: noon.Add(time.Hour)},
		{Kind: store.FleetChange, DefaultsDigest: "d", Last: last, ExpireAt: now.AddDate(0, 0, 7)},
	} {
		task := store.Task{
			Kind: want.Kind, DefaultsDigest: want.DefaultsDigest, StartedAt: noon.Add(20 * time.Second), Round: 1, NextAttemptAt: now,
			Tally: store.Tally{Projects: 3, Policies: map[string]store.PolicyTally{"prod": {Matched: 1}}},
		}
		if diff := cmp.Diff(want, finished(task, now)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", want.Kind, diff)
		}
	}
}

func TestUnreadableSince(t *testing.T) {
	morning := noon.Add(-3 * time.Hour)
	listed := []store.Unreadable{{Name: "projects/a", Since: morning}}
	for name, tc := range map[string]struct {
		last    *store.Tally
		project string
		want    time.Time
	}{
		"the first scan":             {project: "projects/a", want: noon},
		"it failed before":           {last: &store.Tally{Unreadable: listed, UnreadableCount: 1}, project: "projects/a", want: morning},
		"another failed before":      {last: &store.Tally{Unreadable: listed, UnreadableCount: 1}, project: "projects/b", want: noon},
		"too many failed to list":    {last: &store.Tally{Unreadable: listed, UnreadableCount: 2}, project: "projects/b", want: morning},
		"format 1 did not keep when": {last: &store.Tally{Unreadable: []store.Unreadable{{Name: "projects/a"}}}, project: "projects/a", want: noon},
	} {
		if got := unreadableSince(tc.last, tc.project, noon); !got.Equal(tc.want) {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
