package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"cloud.google.com/go/firestore"

	"github.com/fleet-enroller/enroller/enroll"
)

// defaultHold is how long a hold lasts when its end cannot be read. Holds are typed during
// incidents, and a typing mistake must not leave the cluster without one.
const defaultHold = 24 * time.Hour

// Hold reads a cluster's hold, expired or not. It is zero if there is none.
func (s *Store) Hold(ctx context.Context, id string) (enroll.Hold, error) {
	fields, editedAt, err := readFields(ctx, s.policyDB.Collection(holdsCollection), id)
	if err != nil || editedAt.IsZero() {
		return enroll.Hold{}, err
	}
	return parseHold(fields, editedAt), nil
}

// Holds reads every hold, by record id.
func (s *Store) Holds(ctx context.Context) (map[string]enroll.Hold, error) {
	all := map[string]enroll.Hold{}
	err := eachSnapshot(ctx, s.policyDB.Collection(holdsCollection).Query, func(doc *firestore.DocumentSnapshot) {
		all[doc.Ref.ID] = parseHold(doc.Data(), doc.UpdateTime)
	})
	return all, err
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

// parseHold takes a hold as a person may type it in the console. Its end is either "until", as a
// timestamp or as text, or "for", as a duration from the edit.
func parseHold(fields map[string]any, editedAt time.Time) enroll.Hold {
	var hold enroll.Hold
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		text, _ := fields[key].(string)
		text = strings.TrimSpace(text)
		switch strings.ToLower(strings.ReplaceAll(strings.TrimSpace(key), "_", "")) {
		case "reason":
			hold.Reason = fmt.Sprintf("%.300s", text)
		case "until", "expires", "expiresat", "expireat":
			if at, ok := fields[key].(time.Time); ok {
				hold.Until = at
			} else if at, err := time.Parse(time.RFC3339, text); err == nil {
				hold.Until = at
			}
		case "for":
			if d, err := time.ParseDuration(text); err == nil {
				hold.Until = editedAt.Add(d)
			}
		}
	}
	if hold.Until.IsZero() {
		hold.Until = editedAt.Add(defaultHold)
		hold.Reason = strings.TrimSpace(hold.Reason + " (no readable until, so it lasts a day)")
	}
	return hold
}
