package store

import (
	"context"
	"fmt"
	"time"

	"cloud.google.com/go/firestore"
	"cloud.google.com/go/firestore/apiv1/firestorepb"

	"github.com/fleet-enroller/enroller/policy"
)

// PolicyDoc is a policy as its author typed it.
type PolicyDoc struct {
	ID     string
	Fields map[string]any
	// EditedAt is zero when there is no such policy.
	EditedAt time.Time
}

// PolicyStatus is the verdict on a policy, and which revision of it is live.
type PolicyStatus struct {
	Valid    bool           `json:"valid"`
	Errors   []policy.Issue `json:"errors"`
	Warnings []policy.Issue `json:"warnings"`
	Deleted  bool           `json:"deleted,omitempty"`
	// EditedAt is when the document that was checked was saved, and CheckedWith digests the settings it was checked under.
	EditedAt    time.Time `json:"editedAt,omitzero"`
	CheckedWith string    `json:"checkedWith,omitempty"`
	// GoesLiveAt is set while a valid edit waits for further edits.
	GoesLiveAt time.Time `json:"goesLiveAt,omitzero"`

	LiveRevision int64       `json:"liveRevision,omitempty"`
	LiveDigest   string      `json:"liveDigest,omitempty"`
	LiveAt       time.Time   `json:"liveAt,omitzero"`
	Mode         policy.Mode `json:"mode,omitempty"`
	// Guard is the match of an invalid enforce policy that has no good revision, as JSON. Its clusters wait.
	Guard string `json:"guard,omitempty"`
	// Announced digests the live revision and guard whose clusters have been sent for.
	Announced string `json:"announced,omitempty"`

	Rollout Rollout `json:"rollout,omitzero"`

	MatchedClusters int `json:"matchedClusters"`
	WouldChange     int `json:"wouldChange"`
	WouldBlock      int `json:"wouldBlock"`

	NextAttemptAt time.Time `json:"nextAttemptAt,omitzero"`
	UpdatedAt     time.Time `json:"updatedAt"`
}

// Revision is one text of a policy that went live. It never changes.
type Revision struct {
	Number int64 `json:"number"`
	// Document is the clean policy as JSON. It is empty for a deletion.
	Document string    `json:"document"`
	Digest   string    `json:"digest"`
	LiveAt   time.Time `json:"liveAt"`
}

// Policy reads one policy.
func (s *Store) Policy(ctx context.Context, id string) (PolicyDoc, error) {
	fields, version, err := get(ctx, s.authored.Collection(policies), id)
	return PolicyDoc{id, fields, version}, err
}

// PolicyEdits returns when each policy was last saved, without its content.
func (s *Store) PolicyEdits(ctx context.Context) (map[string]time.Time, error) {
	edits := map[string]time.Time{}
	err := each(ctx, s.authored.Collection(policies).Select(), func(doc *firestore.DocumentSnapshot) { edits[doc.Ref.ID] = doc.UpdateTime })
	return edits, err
}

// PolicyStatus reads one policy's status.
func (s *Store) PolicyStatus(ctx context.Context, id string) (Doc[PolicyStatus], error) {
	return load[PolicyStatus](ctx, s.records.Collection(policyStatus), id)
}

// PolicyStatuses reads every policy's status, in order of id.
func (s *Store) PolicyStatuses(ctx context.Context) ([]Doc[PolicyStatus], error) {
	return list[PolicyStatus](ctx, s.records.Collection(policyStatus).Query)
}

// DuePolicies returns the ids of the policies that have something due.
func (s *Store) DuePolicies(ctx context.Context, now time.Time) ([]string, error) {
	return ids(ctx, due(s.records.Collection(policyStatus), now, policy.MaxPolicies))
}

func ids(ctx context.Context, query firestore.Query) (found []string, err error) {
	err = each(ctx, query.Select(), func(doc *firestore.DocumentSnapshot) { found = append(found, doc.Ref.ID) })
	return found, err
}

// StatusChange is one update of a policy's status.
type StatusChange struct {
	Status PolicyStatus
	// Revision is added with it, if set.
	Revision *Revision
	// Queue replaces the rollout's queue, if set.
	Queue *Queue
	// Selects says that it changes which policies clusters get, so cached catalogs are out of date.
	Selects bool
}

// SavePolicyStatus replaces a status that is still at old's version.
func (s *Store) SavePolicyStatus(ctx context.Context, old Doc[PolicyStatus], change StatusChange) (saved Doc[PolicyStatus], err error) {
	ref := s.records.Collection(policyStatus).Doc(old.ID)
	b := newBatch(s.records)
	saved = replace(b, ref, old, change.Status)
	if change.Revision != nil {
		b.writes.Create(ref.Collection(revisions).Doc(revisionID(change.Revision.Number)), encode(change.Revision))
	}
	if change.Queue != nil {
		b.writes.Set(s.queueRef(old.ID), encode(queueDoc{*change.Queue}))
	}
	if change.Selects {
		b.writes.Set(s.records.Collection(system).Doc("catalog"), map[string]any{"generation": firestore.Increment(1)}, firestore.MergeAll)
	}
	saved.Version, err = b.commit(ctx)
	return saved, err
}

// CatalogVersion changes whenever the policies that clusters get do.
func (s *Store) CatalogVersion(ctx context.Context) (time.Time, error) {
	_, version, err := get(ctx, s.records.Collection(system), "catalog")
	return version, err
}

func revisionID(number int64) string { return fmt.Sprintf("%06d", number) }

// Revision reads one revision of a policy.
func (s *Store) Revision(ctx context.Context, id string, number int64) (Doc[Revision], error) {
	return load[Revision](ctx, s.records.Collection(policyStatus).Doc(id).Collection(revisions), revisionID(number))
}

// Revisions returns a policy's latest revisions, newest first.
func (s *Store) Revisions(ctx context.Context, id string, limit int) ([]Doc[Revision], error) {
	if err := CheckID(id); err != nil {
		return nil, err
	}
	return list[Revision](ctx, s.records.Collection(policyStatus).Doc(id).Collection(revisions).OrderBy("number", firestore.Desc).Limit(limit))
}

// CountLivePolicies counts the policies that have a live revision.
func (s *Store) CountLivePolicies(ctx context.Context) (int, error) {
	live := s.records.Collection(policyStatus).Where("liveDigest", ">", "")
	result, err := live.NewAggregationQuery().WithCount("live").Get(ctx)
	if err != nil {
		return 0, fmt.Errorf("counting policies: %w", err)
	}
	count, _ := result["live"].(*firestorepb.Value)
	return int(count.GetIntegerValue()), nil
}
