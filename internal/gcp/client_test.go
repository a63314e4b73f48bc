package gcp

import (
	"testing"
	"time"
)

func TestRosterTTL(t *testing.T) {
	for members, want := range map[int]time.Duration{
		0: 30 * time.Second, 29: 30 * time.Second, 30: time.Minute, 269: 270 * time.Second, 270: 5 * time.Minute, 5000: 10 * time.Minute,
	} {
		if got := rosterTTL(members); got != want {
			t.Errorf("a list of %d members is kept for %s, want %s", members, got, want)
		}
	}
}

func TestProjectIDReadsOnlyNumbers(t *testing.T) {
	for _, tc := range []struct {
		ref, want string
		requests  int
	}{
		{ref: "acme-prod", want: "acme-prod"},
		{ref: "acme-100", want: "acme-100"},
		{ref: "100", want: "acme-fleet", requests: 1},
	} {
		c, pages := clientOf(t, `{"name": "projects/100", "projectId": "acme-fleet"}`)
		got, err := c.ProjectID(t.Context(), tc.ref)
		if got != tc.want || err != nil || len(pages.requests) != tc.requests {
			t.Errorf("%s: got %q and error %v after %d requests", tc.ref, got, err, len(pages.requests))
		}
	}
}
