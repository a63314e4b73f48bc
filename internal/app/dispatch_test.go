package app

import (
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/trigger"
)

func TestWhichSpecChangesAreNews(t *testing.T) {
	updatedAt := time.Unix(1e9, 0)
	for _, c := range []struct {
		name  string
		at    time.Time
		lease *enroll.Lease
		want  bool
	}{
		{name: "after the record's last update", at: updatedAt.Add(time.Second), want: true},
		{name: "at a time that is not known", want: true},
		{name: "before the record's last update", at: updatedAt.Add(-time.Second)},
		{name: "while a run writes", at: updatedAt.Add(time.Second), lease: &enroll.Lease{}},
	} {
		work, record := trigger.Work{Kind: trigger.SpecChanged, At: c.at}, enroll.Record{UpdatedAt: updatedAt, Lease: c.lease}
		if got := isNews(work, enroll.Target{}, record); got != c.want {
			t.Errorf("%s: got %t", c.name, got)
		}
	}
}
