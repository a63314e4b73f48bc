package revision

import (
	"context"
	"encoding/json"
	"fmt"
	"sync/atomic"

	"github.com/fleet-enroller/enroller/internal/store"
	"github.com/fleet-enroller/enroller/policy"
)

// Library loads the catalog, and keeps it compiled for as long as it is current.
type Library struct {
	Store *store.Store

	cached atomic.Pointer[Catalog]
}

// Catalog returns the policies as they are now. While they are unchanged that costs one read.
func (l *Library) Catalog(ctx context.Context) (*Catalog, error) {
	version, err := l.Store.CatalogVersion(ctx)
	if err != nil {
		return nil, err
	}
	previous := l.cached.Load()
	if previous != nil && previous.version.Equal(version) {
		return previous, nil
	}
	statuses, err := l.Store.PolicyStatuses(ctx)
	if err != nil {
		return nil, err
	}
	catalog := &Catalog{version: version, compiled: map[revisionKey]compiled{}}
	for _, doc := range statuses {
		e := Entry{ID: doc.ID, Status: doc.Value}
		if e.Status.Guard != "" {
			e.guard = compile(doc.ID, e.Status.Guard).Policy
		}
		for _, number := range e.inUse() {
			if err := l.load(ctx, catalog, previous, revisionKey{doc.ID, number}); err != nil {
				return nil, err
			}
		}
		catalog.entries = append(catalog.entries, e)
	}
	catalog.link()
	l.cached.Store(catalog)
	return catalog, nil
}

type revisionKey struct {
	id     string
	number int64
}

// compiled is a revision, ready for matching. Policy is nil for a deletion.
type compiled struct {
	*policy.Policy
	valid bool
}

func (l *Library) load(ctx context.Context, catalog, previous *Catalog, key revisionKey) error {
	if previous != nil {
		if known, ok := previous.compiled[key]; ok {
			catalog.compiled[key] = known
			return nil
		}
	}
	doc, err := l.Store.Revision(ctx, key.id, key.number)
	if err != nil {
		return err
	}
	if !doc.Exists() {
		return fmt.Errorf("revision %d of policy %s is in use but missing: restore it, or delete policyStatus/%[2]s and save the policy again", key.number, key.id)
	}
	catalog.compiled[key] = compile(key.id, doc.Value.Document)
	return nil
}

// compile reads a stored revision. Sources are not checked here but for each cluster, so that
// narrowing ENROLLER_SOURCES stops one feature, not the whole policy.
func compile(id, text string) compiled {
	if text == "" {
		return compiled{valid: true}
	}
	var doc map[string]any
	_ = json.Unmarshal([]byte(text), &doc) // text that is not JSON leaves doc empty, which is invalid
	parsed, report := policy.Parse(id, doc, policy.Sources{})
	return compiled{Policy: parsed, valid: report.Valid()}
}
