package app

import (
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/trigger"
)

func TestWhichSpecChangesAreNews(t *testing.T) {
	const (
		ours   = "projects/100/locations/us-east1/operations/operation-1"
		theirs = "projects/100/locations/us-east1/operations/operation-2"
	)
	updatedAt := time.Unix(1e9, 0)
	live, expired := &enroll.Lease{Until: updatedAt.Add(time.Minute)}, &enroll.Lease{}
	for _, c := range []struct {
		name, operation string
		lease           *enroll.Lease
		want            bool
	}{
		{name: "our own write", operation: ours},
		{name: "our own write, while its run goes on", operation: ours, lease: live},
		{name: "our own write, by its id alone", operation: "operation-1"},
		{name: "someone else's", operation: theirs, want: true},
		{name: "someone else's, while a run writes", operation: theirs, lease: live, want: true},
		{name: "someone else's, after a run has died", operation: theirs, lease: expired, want: true},
		{name: "one that names no operation", want: true},
	} {
		work := trigger.Work{Kind: trigger.SpecChanged, Operation: c.operation}
		record := enroll.Record{UpdatedAt: updatedAt, Lease: c.lease, Memory: `{"specOperations": ["operation-1"]}`}
		if got := isNews(work, enroll.Target{}, record); got != c.want {
			t.Errorf("%s: got %t", c.name, got)
		}
	}
}
