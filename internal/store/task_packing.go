package store

import "time"

// mostPlainNames is how many projects and folders a task's document lists in the open. More are
// packed, since a document holds at most 1 MiB and 40,000 index entries.
const mostPlainNames = 500

// taskLists is the part of a task that grows with the organization.
type taskLists struct {
	Walk                 *Walk
	Remaining, NextRound []string
}

func (l taskLists) names() int {
	names := len(l.Remaining) + len(l.NextRound)
	if w := l.Walk; w != nil {
		names += len(w.Roots) + len(w.Pending) + len(w.Retry) + len(w.Named) + len(w.Found)
	}
	return names
}

// asStored returns the task with its lists packed, if they are long.
func (t Task) asStored() Task {
	lists := taskLists{Walk: t.Walk, Remaining: t.Remaining, NextRound: t.NextRound}
	if lists.names() <= mostPlainNames {
		return t
	}
	t = t.withLists(taskLists{})
	t.Packed = pack(lists)
	return t
}

// unpacked undoes asStored. A task whose lists are damaged starts again, and is never taken for finished.
func (t Task) unpacked() Task {
	if t.Packed == "" {
		return t
	}
	lists, err := unpack[taskLists](t.Packed)
	if err != nil {
		t.StartedAt = time.Time{}
		t.DefaultsDigest = ""
		return t.withLists(taskLists{})
	}
	return t.withLists(lists)
}

func (t Task) withLists(lists taskLists) Task {
	t.Walk = lists.Walk
	t.Remaining = lists.Remaining
	t.NextRound = lists.NextRound
	t.Packed = ""
	return t
}
