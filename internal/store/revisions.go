package store

import (
	"context"
	"fmt"
	"time"

	"cloud.google.com/go/firestore"
)

// Revision is one text of a policy that went live. It never changes.
type Revision struct {
	Number int64 `json:"number"`
	// Document is the clean policy as JSON. It is empty for a deletion.
	Document string    `json:"document"`
	Digest   string    `json:"digest"`
	LiveAt   time.Time `json:"liveAt"`
}

func revisionID(number int64) string { return fmt.Sprintf("%06d", number) }

// Revision reads one revision of a policy.
func (s *Store) Revision(ctx context.Context, id string, number int64) (Doc[Revision], error) {
	return readDoc[Revision](ctx, s.db.Collection(statusCollection).Doc(id).Collection(revisionsCollection), revisionID(number))
}

// Revisions returns a policy's latest revisions, newest first.
func (s *Store) Revisions(ctx context.Context, id string, limit int) ([]Doc[Revision], error) {
	if err := CheckID(id); err != nil {
		return nil, err
	}
	return queryDocs[Revision](ctx, s.db.Collection(statusCollection).Doc(id).Collection(revisionsCollection).OrderBy("number", firestore.Desc).Limit(limit))
}
