package app

import (
	"slices"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/internal/store"
)

func TestBacklogAfter(t *testing.T) {
	now := time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)
	dueAt := now.Add(-time.Second)
	earlier := store.Backlog{Since: now.Add(-time.Minute), SentUpTo: now.Add(-time.Minute)}
	for name, c := range map[string]struct {
		before, want store.Backlog
		sent         int
	}{
		"a few clusters are no backlog":  {sent: backlogSize - 1},
		"many start one":                 {sent: backlogSize, want: store.Backlog{Since: now, SentUpTo: dueAt}},
		"any more move it on":            {before: earlier, sent: 1, want: store.Backlog{Since: earlier.Since, SentUpTo: dueAt}},
		"none leave it as it is":         {before: earlier, want: earlier},
		"a full tick may have left some": {sent: mostDue, want: store.Backlog{Since: now, SentUpTo: dueAt.Add(-time.Microsecond)}},
	} {
		if got := backlogAfter(c.before, slices.Repeat([]store.Due{{At: dueAt}}, c.sent), now); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
