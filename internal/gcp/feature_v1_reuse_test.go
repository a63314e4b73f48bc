package gcp

import (
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/sandbox/clock"
)

func TestWhatAReusedAnswerConfirms(t *testing.T) {
	holder := enroll.MembershipName{Fleet: "f", Location: "global", ID: "holder"}
	bare := enroll.MembershipName{Fleet: "f", Location: "global", ID: "bare"}
	cutOff := enroll.MembershipName{Fleet: "f", Location: "us-east1", ID: "bare"}
	answer := specHolders{names: map[enroll.MembershipName]bool{holder: true}, unreachable: []string{"us-east1"}, requestedAt: clock.Start}
	earlier := clock.Start.Add(-time.Second)
	for _, tc := range []struct {
		name   string
		member enroll.MembershipName
		since  time.Time
		want   bool
	}{
		{name: "it had no spec", member: bare, since: earlier, want: true},
		{name: "it had one", member: holder, since: earlier},
		{name: "its location was left out", member: cutOff, since: earlier},
		{name: "it may have joined after the answer", member: bare, since: clock.Start},
	} {
		if got := answer.excludes(tc.member, tc.since); got != tc.want {
			t.Errorf("%s: got %t", tc.name, got)
		}
	}
}

func TestOnlyAnAbsenceIsReused(t *testing.T) {
	specs := func(management string) string {
		return `{"membershipSpecs": {"projects/100/locations/global/memberships/holder": {"mesh": {"management": "` + management + `"}}}}`
	}
	c, pages := clientOf(t, specs("MANAGEMENT_MANUAL"), specs("MANAGEMENT_AUTOMATIC"))
	member := func(id string) enroll.MembershipName {
		return enroll.MembershipName{Fleet: "f", Location: "global", ID: id}
	}
	for id, want := range map[string]bool{"a": true, "b": true, "holder": false} {
		if got, err := c.RecentlyWithoutSpec(t.Context(), member(id), feature.ServiceMesh, time.Time{}); got != want || err != nil {
			t.Errorf("%s: got %t and %v", id, got, err)
		}
	}
	live, err := c.MemberFeatureV1(t.Context(), member("holder"), feature.ServiceMesh)
	if live.Spec.Text("management") != "MANAGEMENT_AUTOMATIC" || err != nil || len(pages.requests) != 2 {
		t.Errorf("got %v and %v after %d requests", live.Spec, err, len(pages.requests))
	}
}
