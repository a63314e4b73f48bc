package store

import (
	"context"
	"fmt"
	"time"
)

const backlogID = "backlog"

// Backlog notes that ticks have sent for more clusters than the function gets through in a minute.
type Backlog struct {
	// Since is when the tick last sent for every cluster that was due.
	Since time.Time `json:"since"`
	// SentUpTo is the latest next attempt of a cluster that has been sent for.
	SentUpTo time.Time `json:"sentUpTo"`
}

// Backlog reads the latest backlog, which may be long over.
func (s *Store) Backlog(ctx context.Context) (Backlog, error) {
	doc, err := readDoc[Backlog](ctx, s.db.Collection(systemCollection), backlogID)
	return doc.Value, err
}

// SaveBacklog replaces it. Two ticks that race can only cause a cluster to be sent for twice.
func (s *Store) SaveBacklog(ctx context.Context, b Backlog) error {
	if _, err := s.db.Collection(systemCollection).Doc(backlogID).Set(ctx, encode(b)); err != nil {
		return fmt.Errorf("writing to Firestore: %w", err)
	}
	return nil
}
