package enroll

import (
	"slices"
	"time"
)

// Whatever the planner makes of what it reads, the same write is made three times and then hourly. That
// bounds a write that Google ignores, a comparison that is wrong, and a fight with another tool.
const (
	mostRepeats = 3
	repeatPause = time.Hour
	// repeatsForgottenAfter is how long a write must have been unnecessary before it is counted from the start.
	repeatsForgottenAfter = 3 * time.Hour
	// mostCounted bounds the size of a record.
	mostCounted = 24
)

// repeat counts how often one write has been made. It is stored.
type repeat struct {
	Key attemptKey `json:"key"`
	// Digest and Cause are the step's.
	Digest string    `json:"digest"`
	Cause  string    `json:"cause"`
	Times  int       `json:"times"`
	LastAt time.Time `json:"lastAt"`
}

// repeats is the writes that were made lately, oldest first. Its methods return a new value.
type repeats []repeat

// of returns the count of a step. Its Times is zero if the step has not been made lately for the same cause.
func (r repeats) of(step Step, now time.Time) repeat {
	fresh := repeat{Key: step.key(), Digest: step.digest(), Cause: step.cause}
	for _, counted := range r {
		same := counted.Key == fresh.Key && counted.Digest == fresh.Digest && counted.Cause == fresh.Cause
		if same && !counted.forgotten(now) {
			return counted
		}
	}
	return fresh
}

func (r repeat) forgotten(now time.Time) bool { return now.Sub(r.LastAt) >= repeatsForgottenAfter }

func (r repeat) atLimit() bool { return r.Times >= mostRepeats }

// made counts a step once more. Writes of the same thing for another cause are forgotten, so that
// going back and forth between two policies is no repeat.
func (r repeats) made(step Step, now time.Time) repeats {
	next := r.of(step, now)
	next.Times++
	next.LastAt = now
	others := slices.DeleteFunc(slices.Clone(r), func(old repeat) bool {
		replaced := old.Digest == next.Digest || old.Cause != next.Cause
		return old.forgotten(now) || (old.Key == next.Key && replaced)
	})
	return latest(append(others, next), mostCounted)
}

// refused takes back the count of a write that Google did not make. Failures have a backoff of their own.
func (r repeats) refused(key attemptKey, digest string) repeats {
	next := slices.Clone(r)
	for i := range next {
		if next[i].Key == key && next[i].Digest == digest {
			next[i].Times--
		}
	}
	return slices.DeleteFunc(next, func(counted repeat) bool { return counted.Times <= 0 })
}

// tooOften says so when a step has been made as often as it may be for now. a is the last attempt at the same thing.
func tooOften(counted repeat, a attempt, step Step, now time.Time) *problem {
	sameWrite := a.Digest == counted.Digest
	unansweredOrFailed := a.RequestID != "" || a.Problem != nil
	if sameWrite && unansweredOrFailed {
		return nil // sending it again is a retry of the last write, and not another
	}
	neverShown := sameWrite && a.phase(now) == lost
	if neverShown {
		counted.Times = max(counted.Times, a.Lost+1) // a record of format 1 counts only there
		counted.LastAt = a.DoneAt
	}
	if !counted.atLimit() || !now.Before(counted.LastAt.Add(repeatPause)) {
		return nil
	}
	trouble := newProblem(NotEffective, "Google accepted %q %d times, and it is needed again. It is now made once an hour.", step.brief().Summary, counted.Times)
	if neverShown {
		trouble = newProblem(NotEffective, "Google accepted %q %d times, but read-back never showed it.", step.Summary, counted.Times)
	}
	return trouble.withFix("Look for another tool that writes %s, then re-trigger the cluster.", step.Resource)
}
