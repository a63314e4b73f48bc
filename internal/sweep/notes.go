package sweep

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/fleet-enroller/enroller/internal/store"
)

// maxNoteAge is how long a task goes by a note of what it has read, before it reads that again.
const maxNoteAge = Interval

// NotingCloud is a Cloud that can pass what it has read on to the next invocation's, as notes.
type NotingCloud interface {
	Cloud
	UseNotes(recall func(ctx context.Context, key string, into any) (found bool))
	NotesInUse() (keys []string)
	DropFleetNotes()
	NewNotes(ctx context.Context, stoppedIn string) map[string]any
}

// recall reads one of the task's notes. Without it Google is asked, so a failure is no error.
func (s *taskRun) recall(ctx context.Context, key string, into any) (found bool) {
	note, taken := s.task.Notes[key]
	if !taken || s.now().Sub(note.TakenAt) > maxNoteAge {
		return false
	}
	found, err := s.Store.ReadNote(ctx, s.id, key, note, into)
	if err != nil {
		s.Log.WarnContext(ctx, "the scan cannot read its note of the "+key+", and asks Google again", "task", s.id, "error", err)
	}
	return found
}

// saveNotes keeps for the next invocation what this one has read. One that cannot be saved is read again.
func (s *taskRun) saveNotes(ctx context.Context) {
	var stoppedIn string
	if len(s.task.Remaining) > 0 && s.task.ResumeAfter[s.task.Remaining[0]] != "" {
		stoppedIn = s.task.Remaining[0]
	}
	fresh := s.cloud.NewNotes(ctx, stoppedIn)
	if s.task.Notes == nil {
		s.task.Notes = map[string]store.Note{}
	}
	for _, key := range slices.Sorted(maps.Keys(fresh)) {
		takenAt := s.began
		if earlier, isAddedTo := s.task.Notes[key]; isAddedTo && s.now().Sub(earlier.TakenAt) <= maxNoteAge {
			takenAt = earlier.TakenAt // a note is as old as the oldest thing in it
		}
		note, err := s.Store.SaveNote(ctx, s.id, key, fresh[key], takenAt)
		if err != nil {
			s.Log.WarnContext(ctx, "the scan cannot keep a note of the "+key+", and will ask Google again", "task", s.id, "error", err)
			return
		}
		s.task.Notes[key] = note
	}
}

// dropMisleadingNotes has the fleets read afresh if a finding may be wrong for resting on a note. It reports whether it did.
func (s *taskRun) dropMisleadingNotes(f Finding) bool {
	keys := s.cloud.NotesInUse()
	outdated := slices.ContainsFunc(keys, func(key string) bool { return changedSince(f, s.task.Notes[key].TakenAt) })
	// A finding that agrees with the cluster's record is as good as that record.
	agreesWithRecord := func() bool { return f.Err == nil && !s.scan.NeedsWork(f) }
	if !outdated || agreesWithRecord() {
		return false
	}
	for _, key := range keys {
		delete(s.task.Notes, key)
	}
	s.cloud.DropFleetNotes()
	return true
}

// changedSince reports whether a cluster was created, or its record written, at or after a time.
func changedSince(f Finding, since time.Time) bool {
	if cluster := f.Input.Observed.Cluster; cluster != nil && !cluster.CreatedAt.Before(since) {
		return true
	}
	return !f.Input.Last.UpdatedAt.Before(since)
}
