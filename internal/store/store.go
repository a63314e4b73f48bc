// Package store keeps policies, records and the function's own state in Firestore.
// It may import enroll and policy.
//
// There are no transactions: each update is conditional on the version that was read, so that a
// worker that dies holds no lock.
package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"cloud.google.com/go/firestore"
	"google.golang.org/api/iterator"
	"google.golang.org/api/option"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/fleet-enroller/enroller/enroll"
)

// The collections. People write the first three, and the function the rest.
const (
	policies     = "policies"
	holds        = "holds"
	pushes       = "policyPushes"
	policyStatus = "policyStatus"
	revisions    = "revisions"
	rollouts     = "rollouts"
	clusters     = "clusters"
	history      = "history"
	rejected     = "rejected"
	tasks        = "tasks"
	system       = "system"
)

// Config says where the data is.
type Config struct {
	Project string
	// Database holds what the function writes, and PolicyDatabase what people write. They may be one.
	Database, PolicyDatabase string
	Options                  []option.ClientOption
}

// Store is the product's Firestore.
type Store struct {
	records, authored *firestore.Client
}

// Open builds the clients. It makes no call.
func Open(ctx context.Context, cfg Config) (*Store, error) {
	ctx = context.WithoutCancel(ctx) // credentials keep their context, and outlive this request
	records, err := firestore.NewClientWithDatabase(ctx, cfg.Project, cfg.Database, cfg.Options...)
	if err != nil {
		return nil, fmt.Errorf("opening Firestore: %w", err)
	}
	s := &Store{records: records, authored: records}
	if cfg.PolicyDatabase != cfg.Database {
		if s.authored, err = firestore.NewClientWithDatabase(ctx, cfg.Project, cfg.PolicyDatabase, cfg.Options...); err != nil {
			return nil, errors.Join(fmt.Errorf("opening Firestore: %w", err), records.Close())
		}
	}
	return s, nil
}

// Close releases the connections.
func (s *Store) Close() {
	_ = s.records.Close()
	if s.authored != s.records {
		_ = s.authored.Close()
	}
}

// CheckID says why id cannot name a document. The client library would take "a/b" for a path.
func CheckID(id string) error {
	const longest = 1500
	reserved := len(id) >= 4 && strings.HasPrefix(id, "__") && strings.HasSuffix(id, "__")
	if id == "" || id == "." || id == ".." || reserved || len(id) > longest || strings.Contains(id, "/") || !utf8.ValidString(id) {
		return fmt.Errorf("%.100q cannot be a document's id: use letters, digits and dashes", id)
	}
	return nil
}

// Doc is a document's content, with the version under which it was read.
type Doc[T any] struct {
	ID    string
	Value T
	// Version is zero for a document that does not exist.
	Version time.Time
	// fields is the document as stored, with what this release does not know.
	fields map[string]any
}

// Exists reports whether the document was there.
func (d Doc[T]) Exists() bool { return !d.Version.IsZero() }

func get(ctx context.Context, collection *firestore.CollectionRef, id string) (fields map[string]any, version time.Time, err error) {
	if err := CheckID(id); err != nil {
		return nil, version, err
	}
	snapshot, err := collection.Doc(id).Get(ctx)
	if status.Code(err) == codes.NotFound && snapshot != nil {
		return nil, version, nil
	} else if err != nil {
		return nil, version, fmt.Errorf("reading %s/%s: %w", collection.ID, id, err)
	}
	return snapshot.Data(), snapshot.UpdateTime, nil
}

func load[T any](ctx context.Context, collection *firestore.CollectionRef, id string) (Doc[T], error) {
	fields, version, err := get(ctx, collection, id)
	return toDoc[T](id, fields, version), err
}

func toDoc[T any](id string, fields map[string]any, version time.Time) Doc[T] {
	doc := Doc[T]{ID: id, Version: version, fields: fields}
	decode(fields, &doc.Value)
	return doc
}

func each(ctx context.Context, query firestore.Query, visit func(*firestore.DocumentSnapshot)) error {
	it := query.Documents(ctx)
	defer it.Stop()
	for {
		snapshot, err := it.Next()
		if errors.Is(err, iterator.Done) {
			return nil
		} else if err != nil {
			return fmt.Errorf("querying Firestore: %w", err)
		}
		visit(snapshot)
	}
}

func list[T any](ctx context.Context, query firestore.Query) (docs []Doc[T], err error) {
	err = each(ctx, query, func(s *firestore.DocumentSnapshot) { docs = append(docs, toDoc[T](s.Ref.ID, s.Data(), s.UpdateTime)) })
	return docs, err
}

// batch is writes that happen together or not at all.
type batch struct {
	writes *firestore.WriteBatch //nolint:staticcheck // its successors are not atomic, or cost a second call and take locks
}

func newBatch(client *firestore.Client) batch { return batch{client.Batch()} } //nolint:staticcheck // as above

// replace writes value over the document as old has it, keeping the fields that T does not know.
func replace[T any](b batch, ref *firestore.DocumentRef, old Doc[T], value T) Doc[T] {
	fields := encode(value)
	keepUnknown[T](old.fields, fields)
	if !old.Exists() {
		b.writes.Create(ref, fields)
		return Doc[T]{ID: ref.ID, Value: value, fields: fields}
	}
	b.writes.Update(ref, updates(old.fields, fields), firestore.LastUpdateTime(old.Version))
	return Doc[T]{ID: ref.ID, Value: value, fields: fields}
}

func updates(old, fields map[string]any) []firestore.Update {
	var list []firestore.Update
	for key, value := range fields {
		list = append(list, firestore.Update{FieldPath: firestore.FieldPath{key}, Value: value})
	}
	for key := range old {
		if _, kept := fields[key]; !kept {
			list = append(list, firestore.Update{FieldPath: firestore.FieldPath{key}, Value: firestore.Delete})
		}
	}
	return list
}

// commit returns the new version of the batch's first document.
func (b batch) commit(ctx context.Context) (time.Time, error) {
	results, err := b.writes.Commit(ctx)
	switch status.Code(err) {
	case codes.OK:
		return results[0].UpdateTime, nil
	case codes.FailedPrecondition, codes.AlreadyExists, codes.NotFound, codes.Aborted:
		return time.Time{}, fmt.Errorf("%w: %w", enroll.ErrChanged, err)
	}
	return time.Time{}, fmt.Errorf("writing to Firestore: %w", err)
}
