package sweep

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fleet-enroller/enroller/internal/store"
)

func TestFleetChangeTask(t *testing.T) {
	scheduled := func(digest string) *store.Task {
		return &store.Task{Kind: store.FleetChange, Project: "fleet", DefaultsDigest: digest, NextAttemptAt: noon.Add(fleetChangeDelay)}
	}
	for name, tc := range map[string]struct {
		old  store.Task
		want *store.Task
	}{
		"the first event":                     {want: scheduled("")},
		"a finished scan passes on a digest":  {old: store.Task{DefaultsDigest: "d"}, want: scheduled("d")},
		"a look that is due soon covers it":   {old: store.Task{NextAttemptAt: noon.Add(time.Second)}},
		"a later look is brought forward":     {old: store.Task{DefaultsDigest: "d", NextAttemptAt: noon.Add(time.Minute)}, want: scheduled("d")},
		"an unfinished scan loses its digest": {old: store.Task{DefaultsDigest: "d", StartedAt: noon, NextAttemptAt: noon}, want: scheduled("")},
	} {
		if diff := cmp.Diff(tc.want, fleetChangeTask(tc.old, "fleet", noon)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
