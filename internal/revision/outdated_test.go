package revision

import (
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/internal/store"
)

func TestWhichPoliciesAreBehind(t *testing.T) {
	const settings = "current"
	for name, tc := range map[string]struct {
		editedAt            time.Time
		status              *store.PolicyStatus
		needsCheck, pending bool
	}{
		"checked":                      {editedAt: noon, status: &store.PolicyStatus{EditedAt: noon, CheckedWith: settings}},
		"created":                      {editedAt: noon, needsCheck: true, pending: true},
		"saved again":                  {editedAt: noon.Add(time.Second), status: &store.PolicyStatus{EditedAt: noon, CheckedWith: settings}, needsCheck: true, pending: true},
		"deleted":                      {status: &store.PolicyStatus{EditedAt: noon, CheckedWith: settings}, needsCheck: true, pending: true},
		"deleted and checked":          {status: &store.PolicyStatus{Deleted: true, EditedAt: noon, CheckedWith: "earlier"}},
		"created again":                {editedAt: noon, status: &store.PolicyStatus{Deleted: true, EditedAt: noon, CheckedWith: settings}, needsCheck: true, pending: true},
		"checked under other settings": {editedAt: noon, status: &store.PolicyStatus{EditedAt: noon, CheckedWith: "earlier"}, needsCheck: true},
		"in its quiet period":          {editedAt: noon, status: &store.PolicyStatus{EditedAt: noon, CheckedWith: settings, GoesLiveAt: noon.Add(quietPeriod)}, pending: true},
	} {
		p := listedPolicy{editedAt: tc.editedAt, hasStatus: tc.status != nil}
		if p.hasStatus {
			p.status = *tc.status
		}
		if needsCheck, pending := p.needsCheck(settings), p.hasPendingEdit(); needsCheck != tc.needsCheck || pending != tc.pending {
			t.Errorf("%s: needs a check: %t, has a pending edit: %t", name, needsCheck, pending)
		}
	}
}
