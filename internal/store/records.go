package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"cloud.google.com/go/firestore"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/fleet-enroller/enroller/enroll"
)

// How long documents stay. Firestore's TTL policy deletes them by their expireAt field.
const (
	historyLife  = 400 * 24 * time.Hour
	rejectedLife = 30 * 24 * time.Hour
)

// Load reads one record.
func (s *Store) Load(ctx context.Context, id string) (enroll.Stored, error) {
	doc, err := load[enroll.Record](ctx, s.records.Collection(clusters), id)
	return enroll.Stored{Record: doc.Value, Version: doc.Version, Unknown: doc.fields}, err
}

// Save replaces a record that is still at old's version, and appends entry to its history.
func (s *Store) Save(ctx context.Context, id string, old enroll.Stored, record enroll.Record, entry *enroll.Entry) (enroll.Stored, error) {
	ref := s.records.Collection(clusters).Doc(id)
	fields, _ := old.Unknown.(map[string]any)
	b := newBatch(s.records)
	doc := replace(b, ref, Doc[enroll.Record]{Version: old.Version, fields: fields}, record)
	if entry != nil {
		fields := encode(entry)
		fields["expireAt"] = entry.At.Add(historyLife)
		b.writes.Set(ref.Collection(history).Doc(fmt.Sprintf("%s-%06d", entry.At.UTC().Format("20060102T150405Z"), entry.Sequence)), fields)
	}
	version, err := b.commit(ctx)
	return enroll.Stored{Record: record, Version: version, Unknown: doc.fields}, err
}

// Filter narrows a list of records. Its zero value lets all through.
type Filter struct {
	Project, Policy, Membership string
	State                       enroll.State
}

// Records lists records in order of id. The filters are all on equality, which needs no composite index.
func (s *Store) Records(ctx context.Context, filter Filter) (records []enroll.Record, err error) {
	query := s.records.Collection(clusters).Query
	for _, where := range [][3]string{
		{"project", "==", filter.Project}, {"policies", "array-contains", filter.Policy},
		{"membership.name", "==", filter.Membership}, {"state", "==", string(filter.State)},
	} {
		if where[2] != "" {
			query = query.Where(where[0], where[1], where[2])
		}
	}
	err = each(ctx, query, func(snapshot *firestore.DocumentSnapshot) {
		records = append(records, toDoc[enroll.Record]("", snapshot.Data(), snapshot.UpdateTime).Value)
	})
	return records, err
}

// DueRecords returns the clusters whose next attempt has come, longest overdue first.
func (s *Store) DueRecords(ctx context.Context, now time.Time, limit int) (targets []enroll.Target, err error) {
	docs, err := list[enroll.Record](ctx, due(s.records.Collection(clusters), now, limit).Select("cluster", "schemaVersion"))
	for _, doc := range docs {
		if target, err := doc.Value.Target(); err == nil && doc.Value.SchemaVersion <= enroll.SchemaVersion {
			targets = append(targets, target)
		}
	}
	return targets, err
}

func due(collection *firestore.CollectionRef, now time.Time, limit int) firestore.Query {
	return collection.Where("nextAttemptAt", "<=", now).OrderBy("nextAttemptAt", firestore.Asc).Limit(limit)
}

// History returns a record's latest entries, oldest first.
func (s *Store) History(ctx context.Context, id string, limit int) ([]enroll.Entry, error) {
	if err := CheckID(id); err != nil {
		return nil, err
	}
	query := s.records.Collection(clusters).Doc(id).Collection(history).OrderBy("at", firestore.Desc).Limit(limit)
	docs, err := list[enroll.Entry](ctx, query)
	entries := make([]enroll.Entry, len(docs))
	for i, doc := range docs {
		entries[len(docs)-1-i] = doc.Value
	}
	return entries, err
}

// Rejection is a request that made no sense.
type Rejection struct {
	MessageID string    `json:"messageId,omitempty"`
	Reason    string    `json:"reason"`
	At        time.Time `json:"at"`
	ExpireAt  time.Time `json:"expireAt"`
}

// Reject notes a request, once for each key. Its content is left out: it could hold anything.
func (s *Store) Reject(ctx context.Context, key string, note Rejection) error {
	const longestID = 100
	if CheckID(key) != nil || len(key) > longestID {
		sum := sha256.Sum256([]byte(key))
		key = hex.EncodeToString(sum[:12])
	}
	note.ExpireAt = note.At.Add(rejectedLife)
	if _, err := s.records.Collection(rejected).Doc(key).Create(ctx, encode(note)); err != nil && status.Code(err) != codes.AlreadyExists {
		return fmt.Errorf("writing to Firestore: %w", err)
	}
	return nil
}

// RecordedProjects returns the projects that have a record of a cluster that is not known to be gone.
func (s *Store) RecordedProjects(ctx context.Context) (projects []string, err error) {
	docs, err := list[enroll.Record](ctx, s.records.Collection(clusters).Where("state", "!=", string(enroll.Removed)).Select("project", "clusterId"))
	for _, doc := range docs {
		if doc.Value.ClusterID != "" && enroll.IsProject(doc.Value.Project) {
			projects = append(projects, doc.Value.Project)
		}
	}
	slices.Sort(projects)
	return slices.Compact(projects), err
}

// EachRecord reads records by id, in the order given. One that does not exist is zero.
func (s *Store) EachRecord(ctx context.Context, ids []string, visit func(i int, record enroll.Record)) error {
	const perCall = 300
	i := 0
	for chunk := range slices.Chunk(ids, perCall) {
		refs := make([]*firestore.DocumentRef, len(chunk))
		for j, id := range chunk {
			refs[j] = s.records.Collection(clusters).Doc(id)
		}
		snapshots, err := s.records.GetAll(ctx, refs)
		if err != nil {
			return fmt.Errorf("reading records: %w", err)
		}
		for _, snapshot := range snapshots {
			visit(i, toDoc[enroll.Record]("", snapshot.Data(), snapshot.UpdateTime).Value)
			i++
		}
	}
	return nil
}

// RecordIDs lists the ids of all records.
func (s *Store) RecordIDs(ctx context.Context) ([]string, error) {
	return ids(ctx, s.records.Collection(clusters).Query)
}
