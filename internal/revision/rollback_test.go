package revision

import (
	"slices"
	"testing"

	"github.com/fleet-enroller/enroller/internal/store"
)

func TestRollbackTarget(t *testing.T) {
	a, b, c := saved(t, fields{"priority": int64(1)}), saved(t, fields{"priority": int64(2)}), saved(t, fields{"priority": int64(3)})
	deleted, invalid := edit{}, saved(t, fields{"priority": "high"})
	for name, tc := range map[string]struct {
		// revisions are numbered from 1. want is 0 for none.
		revisions       []edit
		current         edit
		completed, want int64
	}{
		"the one before the current":            {revisions: []edit{a, b, c}, current: c, completed: 3, want: 2},
		"unfinished revisions are passed over":  {revisions: []edit{a, b, c}, current: c, completed: 1, want: 1},
		"a deletion is passed over":             {revisions: []edit{a, deleted, c}, current: c, completed: 3, want: 1},
		"the same text is passed over":          {revisions: []edit{a, c, deleted, c}, current: c, completed: 4, want: 1},
		"an invalid edit goes back to the live": {revisions: []edit{a, b}, current: invalid, completed: 2, want: 2},
		"a deleted policy gets its last text":   {revisions: []edit{a, b, deleted}, current: deleted, completed: 3, want: 2},
		"nothing has completed":                 {revisions: []edit{a, b}, current: b, want: 1},
		"nothing differs":                       {revisions: []edit{a}, current: a, completed: 1},
	} {
		var recent []store.Doc[store.Revision]
		for i, e := range tc.revisions {
			recent = append(recent, store.Doc[store.Revision]{Value: store.Revision{Number: int64(i + 1), Document: e.text}})
		}
		slices.Reverse(recent)
		status := store.PolicyStatus{Rollout: store.Rollout{Completed: store.Milestone{Revision: tc.completed}}}
		if got, found := RollbackTarget(recent, status, tc.current.doc); got.Number != tc.want || found != (tc.want != 0) {
			t.Errorf("%s: got revision %d (found: %t), want %d", name, got.Number, found, tc.want)
		}
	}
}
