package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"cloud.google.com/go/firestore"
	"google.golang.org/api/iterator"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// Doc is a document's content, with the version under which it was read.
type Doc[T any] struct {
	ID    string
	Value T
	// Version is zero for a document that does not exist.
	Version time.Time
	// fields is the document as stored, including fields that this release does not know.
	fields map[string]any
}

// Exists reports whether the document was there.
func (d Doc[T]) Exists() bool { return !d.Version.IsZero() }

// CheckID says why id cannot name a document. The client library would take "a/b" for a path.
func CheckID(id string) error {
	const maxLength = 1500
	reserved := len(id) >= 4 && strings.HasPrefix(id, "__") && strings.HasSuffix(id, "__")
	pathLike := id == "." || id == ".." || strings.Contains(id, "/")
	if id == "" || reserved || pathLike || len(id) > maxLength || !utf8.ValidString(id) {
		return fmt.Errorf("%.100q cannot be a document's id: use letters, digits and dashes", id)
	}
	return nil
}

// readFields reads one document without decoding it. The version is zero if there is none.
func readFields(ctx context.Context, collection *firestore.CollectionRef, id string) (fields map[string]any, version time.Time, err error) {
	if err := CheckID(id); err != nil {
		return nil, time.Time{}, err
	}
	snapshot, err := collection.Doc(id).Get(ctx)
	// A missing database is NotFound too, but comes without a snapshot.
	if status.Code(err) == codes.NotFound && snapshot != nil {
		return nil, time.Time{}, nil
	}
	if err != nil {
		return nil, time.Time{}, fmt.Errorf("reading %s/%s: %w", collection.ID, id, err)
	}
	return snapshot.Data(), snapshot.UpdateTime, nil
}

func readDoc[T any](ctx context.Context, collection *firestore.CollectionRef, id string) (Doc[T], error) {
	fields, version, err := readFields(ctx, collection, id)
	return toDoc[T](id, fields, version), err
}

func toDoc[T any](id string, fields map[string]any, version time.Time) Doc[T] {
	return Doc[T]{ID: id, Value: decode[T](fields), Version: version, fields: fields}
}

func eachSnapshot(ctx context.Context, query firestore.Query, visit func(*firestore.DocumentSnapshot)) error {
	it := query.Documents(ctx)
	defer it.Stop()
	for {
		snapshot, err := it.Next()
		if errors.Is(err, iterator.Done) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("querying Firestore: %w", err)
		}
		visit(snapshot)
	}
}

// eachByID reads documents in the order given. One that does not exist has no data, and a zero update time.
func eachByID(ctx context.Context, db *firestore.Client, collection string, ids []string, visit func(i int, snapshot *firestore.DocumentSnapshot)) error {
	const perCall = 300
	i := 0
	for chunk := range slices.Chunk(ids, perCall) {
		refs := make([]*firestore.DocumentRef, len(chunk))
		for j, id := range chunk {
			refs[j] = db.Collection(collection).Doc(id)
		}
		snapshots, err := db.GetAll(ctx, refs)
		if err != nil {
			return fmt.Errorf("reading %s: %w", collection, err)
		}
		for _, snapshot := range snapshots {
			visit(i, snapshot)
			i++
		}
	}
	return nil
}

func queryDocs[T any](ctx context.Context, query firestore.Query) ([]Doc[T], error) {
	var docs []Doc[T]
	err := eachSnapshot(ctx, query, func(snapshot *firestore.DocumentSnapshot) {
		docs = append(docs, toDoc[T](snapshot.Ref.ID, snapshot.Data(), snapshot.UpdateTime))
	})
	return docs, err
}

func queryIDs(ctx context.Context, query firestore.Query) ([]string, error) {
	var ids []string
	err := eachSnapshot(ctx, query.Select(), func(snapshot *firestore.DocumentSnapshot) {
		ids = append(ids, snapshot.Ref.ID)
	})
	return ids, err
}

// dueQuery finds the documents whose next attempt has come, longest overdue first.
func dueQuery(collection *firestore.CollectionRef, now time.Time, limit int) firestore.Query {
	return collection.Where("nextAttemptAt", "<=", now).OrderBy("nextAttemptAt", firestore.Asc).Limit(limit)
}
