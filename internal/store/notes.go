package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"cloud.google.com/go/firestore"

	"github.com/fleet-enroller/enroller/internal/feature"
)

const (
	// notePartSize keeps each part of a note under Firestore's limit of 1 MiB for a document.
	notePartSize = 900 << 10
	// noteTTL is how long a note stays. Firestore's TTL policy deletes it by its expireAt field.
	noteTTL = 24 * time.Hour
)

// Note stands for something large that a task has read from Google, and keeps for its later invocations.
type Note struct {
	// TakenAt is no later than the read.
	TakenAt time.Time `json:"takenAt"`
	Parts   int       `json:"parts"`
	Digest  string    `json:"digest"`
}

type notePart struct {
	Packed   packed    `json:"packed"`
	ExpireAt time.Time `json:"expireAt"`
}

// notePartID is the same for each scan of a task, so that a new note takes the place of the last.
func notePartID(taskID, key string, part int) string {
	return fmt.Sprintf("%s-%d", feature.Digest(taskID, key), part)
}

// SaveNote stores a value under one of a task's keys.
func (s *Store) SaveNote(ctx context.Context, taskID, key string, value any, takenAt time.Time) (Note, error) {
	whole := pack(value)
	note := Note{TakenAt: takenAt, Digest: feature.Digest(whole)}
	for text := range slices.Chunk([]byte(whole), notePartSize) {
		b := newBatch(s.db)
		ref := s.db.Collection(notesCollection).Doc(notePartID(taskID, key, note.Parts))
		b.writes.Set(ref, encode(notePart{Packed: packed(text), ExpireAt: takenAt.Add(noteTTL)}))
		if _, err := b.commit(ctx); err != nil {
			return Note{}, err
		}
		note.Parts++
	}
	return note, nil
}

// ReadNote decodes what SaveNote stored. It is not found if any part has since been replaced or has expired.
func (s *Store) ReadNote(ctx context.Context, taskID, key string, note Note, into any) (found bool, err error) {
	var ids []string
	for part := range note.Parts {
		ids = append(ids, notePartID(taskID, key, part))
	}
	var whole strings.Builder
	err = eachByID(ctx, s.db, notesCollection, ids, func(_ int, snapshot *firestore.DocumentSnapshot) {
		whole.WriteString(string(decode[notePart](snapshot.Data()).Packed))
	})
	if err != nil || feature.Digest(whole.String()) != note.Digest {
		return false, err
	}
	err = packed(whole.String()).decode(into)
	return err == nil, err
}
