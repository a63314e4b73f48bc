package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"cloud.google.com/go/firestore"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/fleet-enroller/enroller/enroll"
)

const maxConflictTries = 5

// RetryOnConflict is the compare-and-swap loop. update reads a document, decides, and saves it. If
// someone else saved first, so that update returns enroll.ErrChanged, it is run again from the read.
// After maxConflictTries runs that error is returned.
func RetryOnConflict(update func() error) error {
	var err error
	for range maxConflictTries {
		err = update()
		if !errors.Is(err, enroll.ErrChanged) {
			break
		}
	}
	return err
}

// batch is a set of writes that happen together or not at all.
type batch struct {
	writes *firestore.WriteBatch //nolint:staticcheck // its successors are not atomic, or cost a second call and take locks
}

func newBatch(client *firestore.Client) batch {
	return batch{writes: client.Batch()} //nolint:staticcheck // as above
}

// swap adds a write of fields that fails unless the document is still at oldVersion. A zero version
// means that it must still not exist.
func (b batch) swap(ref *firestore.DocumentRef, oldVersion time.Time, oldFields, fields map[string]any) {
	if oldVersion.IsZero() {
		b.writes.Create(ref, fields)
		return
	}
	b.writes.Update(ref, fieldUpdates(oldFields, fields), firestore.LastUpdateTime(oldVersion))
}

// swapDoc adds a swap of old for value, keeping the stored fields that T does not know. The
// document that it returns gets its version from commit.
func swapDoc[T any](b batch, ref *firestore.DocumentRef, old Doc[T], value T) Doc[T] {
	fields := encode(value)
	keepUnknownFields[T](old.fields, fields)
	b.swap(ref, old.Version, old.fields, fields)
	return Doc[T]{ID: ref.ID, Value: value, fields: fields}
}

// fieldUpdates replaces a whole document field by field, because Set takes no precondition.
func fieldUpdates(old, fields map[string]any) []firestore.Update {
	var updates []firestore.Update
	for key, value := range fields {
		updates = append(updates, firestore.Update{FieldPath: firestore.FieldPath{key}, Value: value})
	}
	for key := range old {
		if _, kept := fields[key]; !kept {
			updates = append(updates, firestore.Update{FieldPath: firestore.FieldPath{key}, Value: firestore.Delete})
		}
	}
	return updates
}

// commit returns the new version of the batch's first document, or enroll.ErrChanged if a swap lost its race.
func (b batch) commit(ctx context.Context) (time.Time, error) {
	versions, err := b.commitAll(ctx)
	if err != nil {
		return time.Time{}, err
	}
	return versions[0], nil
}

// commitAll is commit, but returns the new version of every document.
func (b batch) commitAll(ctx context.Context) ([]time.Time, error) {
	results, err := b.writes.Commit(ctx)
	switch status.Code(err) {
	case codes.OK:
		versions := make([]time.Time, len(results))
		for i, result := range results {
			versions[i] = result.UpdateTime
		}
		return versions, nil
	case codes.FailedPrecondition, codes.AlreadyExists, codes.NotFound, codes.Aborted:
		return nil, fmt.Errorf("%w: %w", enroll.ErrChanged, err)
	}
	return nil, fmt.Errorf("writing to Firestore: %w", err)
}
