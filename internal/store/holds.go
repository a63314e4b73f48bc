package store

import (
	"context"
	"fmt"
	"time"

	"cloud.google.com/go/firestore"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/hold"
)

// Hold reads a cluster's hold, expired or not. It is zero if there is none.
func (s *Store) Hold(ctx context.Context, id string) (enroll.Hold, error) {
	fields, editedAt, err := readFields(ctx, s.policyDB.Collection(holdsCollection), id)
	if err != nil || editedAt.IsZero() {
		return enroll.Hold{}, err
	}
	return hold.Read(fields, editedAt).Hold, nil
}

// Holds reads every hold, by record id.
func (s *Store) Holds(ctx context.Context) (map[string]enroll.Hold, error) {
	all := map[string]enroll.Hold{}
	err := eachSnapshot(ctx, s.policyDB.Collection(holdsCollection).Query, func(doc *firestore.DocumentSnapshot) {
		all[doc.Ref.ID] = hold.Read(doc.Data(), doc.UpdateTime).Hold
	})
	return all, err
}

// HoldDocs reads every hold with its mistakes. It includes the documents that do not exist, but have others below them.
func (s *Store) HoldDocs(ctx context.Context) ([]Doc[hold.Reading], error) {
	refs, err := s.policyDB.Collection(holdsCollection).DocumentRefs(ctx).GetAll()
	if err != nil {
		return nil, fmt.Errorf("listing %s: %w", holdsCollection, err)
	}
	ids := make([]string, len(refs))
	for i, ref := range refs {
		ids[i] = ref.ID
	}
	docs := make([]Doc[hold.Reading], len(ids))
	err = eachByID(ctx, s.policyDB, holdsCollection, ids, func(i int, doc *firestore.DocumentSnapshot) {
		docs[i] = Doc[hold.Reading]{ID: ids[i], Value: hold.Read(doc.Data(), doc.UpdateTime), Version: doc.UpdateTime}
	})
	return docs, err
}

// SetHold writes a cluster's hold, or deletes it if length is zero. The hold is timed from the write
// by Firestore's clock, so the caller's clock does not matter.
func (s *Store) SetHold(ctx context.Context, id string, length time.Duration, reason string) error {
	ref := s.policyDB.Collection(holdsCollection).Doc(id)
	if length == 0 {
		_, err := ref.Delete(ctx)
		return err
	}
	_, err := ref.Set(ctx, map[string]any{"for": length.String(), "reason": reason})
	return err
}
