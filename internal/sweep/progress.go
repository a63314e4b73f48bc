package sweep

import (
	"errors"
	"slices"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/store"
)

// What one invocation takes on. The limit on clusters bounds its memory.
const (
	maxProjectsPerInvocation = 40
	maxClustersPerInvocation = 2000
	maxScanTime              = 45 * time.Second
)

const (
	// maxRounds is how many times something is tried while it fails for a passing reason.
	maxRounds = 3
	// finishedTaskTTL is how long a finished task stays. Firestore's TTL policy deletes it by its expireAt field.
	finishedTaskTTL = 7 * 24 * time.Hour
)

// invocationIsFull reports whether an invocation has done its share. However long the listing took, it
// scans one project, so that a task always gets further.
func invocationIsFull(projects, clusters int, elapsed time.Duration) bool {
	outOfTime := projects > 0 && elapsed > maxScanTime
	return projects >= maxProjectsPerInvocation || clusters >= maxClustersPerInvocation || outOfTime
}

// worthAnotherRound reports whether what could not be read in this round should be tried again.
func worthAnotherRound(round int, unreadable []Unreadable) bool {
	return round+1 < maxRounds && slices.ContainsFunc(unreadable, func(u Unreadable) bool { return isPassing(u.Err) })
}

// retryNotBefore returns the latest of notBefore and the times until which Google asked us to wait.
func retryNotBefore(notBefore time.Time, unreadable []Unreadable, now time.Time) time.Time {
	for _, u := range unreadable {
		if fault, ok := errors.AsType[*enroll.Fault](u.Err); ok {
			notBefore = later(notBefore, now.Add(fault.RetryAfter))
		}
	}
	return notBefore
}

// nextRound returns the task as it waits for its next round. Each wait is a minute longer than the last.
func nextRound(task store.Task, now time.Time) store.Task {
	task.Round++
	task.Remaining = task.NextRound
	task.NextRound = nil
	task.NextAttemptAt = later(now.Add(time.Duration(task.Round)*time.Minute), task.NotBefore)
	return task
}

// finished returns the task as it is stored once its scan is over. The sweep is then scheduled
// again, and any other task is left to expire.
func finished(task store.Task, now time.Time) store.Task {
	result := task.Tally
	result.FinishedAt = now
	result.Policies = nil // those counts are kept in the policies' statuses
	done := store.Task{
		Kind:           task.Kind,
		Project:        task.Project,
		Policy:         task.Policy,
		DryRun:         task.DryRun,
		MessageID:      task.MessageID,
		DefaultsDigest: task.DefaultsDigest,
		DefaultsReadAt: task.DefaultsReadAt,
		Last:           &result,
	}
	if task.Kind == store.Sweep {
		done.NextAttemptAt = task.StartedAt.Truncate(time.Minute).Add(Interval)
	} else {
		done.ExpireAt = now.Add(finishedTaskTTL)
	}
	return done
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
