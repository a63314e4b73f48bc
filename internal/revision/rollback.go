package revision

import (
	"slices"

	"github.com/fleet-enroller/enroller/internal/store"
	"github.com/fleet-enroller/enroller/policy"
)

// RollbackTarget chooses the revision that a rollback restores, among a policy's recent revisions,
// newest first. It is the latest that is no deletion and differs from the policy's current document.
// Those after the last revision that completed its rollout are passed over: they were never shown to work.
func RollbackTarget(recent []store.Doc[store.Revision], status store.PolicyStatus, current store.PolicyDoc) (target store.Revision, found bool) {
	currentText := ""
	if e, err := parseEdit(current, policy.Sources{}); err == nil && e.report.Valid() {
		currentText = e.text
	}
	completed := status.Rollout.Completed.Revision
	if at := slices.IndexFunc(recent, func(doc store.Doc[store.Revision]) bool { return doc.Value.Number == completed }); at > 0 {
		recent = recent[at:]
	}
	for _, doc := range recent {
		if text := doc.Value.Document; text != "" && text != currentText {
			return doc.Value, true
		}
	}
	return store.Revision{}, false
}
