package revision

import (
	"context"
	"encoding/json"
	"fmt"
	"sync/atomic"

	"github.com/fleet-enroller/enroller/internal/store"
	"github.com/fleet-enroller/enroller/policy"
)

// Loader loads the catalog, and keeps it compiled for as long as it is current.
type Loader struct {
	Store *store.Store

	cached atomic.Pointer[Catalog]
}

// Catalog returns the policies as they are now. While they are unchanged that costs one read.
func (l *Loader) Catalog(ctx context.Context) (*Catalog, error) {
	version, err := l.Store.CatalogVersion(ctx)
	if err != nil {
		return nil, err
	}
	previous := l.cached.Load()
	if previous != nil && previous.version.Equal(version) {
		return previous, nil
	}
	// The places are read before the policies, so that a place is never newer than the revisions that it is used with.
	state, err := l.Store.RolloutState(ctx)
	if err != nil {
		return nil, err
	}
	statuses, err := l.Store.PolicyStatuses(ctx)
	if err != nil {
		return nil, err
	}
	catalog := &Catalog{version: version, state: state.State, revisions: map[revisionKey]compiledRevision{}}
	for _, doc := range statuses {
		catalog.entries = append(catalog.entries, Entry{
			ID:      doc.ID,
			Status:  withHistory(doc.Value),
			guard:   compile(doc.ID, doc.Value.Guard).policy,
			pending: compile(doc.ID, doc.Value.PendingMatch).policy,
		})
	}
	catalog.distrustedSince = distrustedSince(catalog.entries)
	for _, e := range catalog.entries {
		for _, number := range catalog.revisionsInUse(&e) {
			key := revisionKey{id: e.ID, number: number}
			catalog.revisions[key], err = l.loadRevision(ctx, key, previous)
			if err != nil {
				return nil, err
			}
		}
	}
	catalog.setDerivedFields()
	l.cached.Store(catalog)
	return catalog, nil
}

// loadRevision takes a revision from the previous catalog if that has it, since revisions never change.
func (l *Loader) loadRevision(ctx context.Context, key revisionKey, previous *Catalog) (compiledRevision, error) {
	if previous != nil {
		if known, ok := previous.revisions[key]; ok {
			return known, nil
		}
	}
	doc, err := l.Store.Revision(ctx, key.id, key.number)
	if err != nil {
		return compiledRevision{}, err
	}
	if !doc.Exists() {
		return compiledRevision{}, fmt.Errorf("revision %d of policy %s is in use but missing: restore it, or delete policyStatus/%[2]s and save the policy again", key.number, key.id)
	}
	return compile(key.id, doc.Value.Document), nil
}

// compile parses a stored revision. Its sources are checked later, for each cluster, so that
// narrowing ENROLLER_SOURCES stops one feature and not the whole policy.
func compile(id, text string) compiledRevision {
	if text == "" {
		return compiledRevision{valid: true}
	}
	var doc map[string]any
	_ = json.Unmarshal([]byte(text), &doc) // text that is not JSON leaves doc empty, which is invalid
	parsed, report := policy.Parse(id, doc, policy.Sources{})
	return compiledRevision{policy: parsed, valid: report.Valid()}
}
