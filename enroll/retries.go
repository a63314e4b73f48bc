package enroll

import (
	"slices"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// A write can be refused for days. Trying it again is no news, so the record stands still meanwhile, and
// the history hears of a try only if Google accepts it or gives another answer. The log has every try.

// journalFailure enters the error of an attempt's latest try, or takes the try out of the journal if it is no news.
func (l *ledger) journalFailure(key attemptKey, message string) {
	a := l.Attempts[key]
	entry := l.journalEntry(a.Step)
	entry.Error = message
	refusal := feature.Digest(message)
	if entry.Operation == "" && refusal == a.Refusal {
		l.dropJournalEntry(entry)
	}
	a.Refusal = refusal
	l.Attempts[key] = a
}

// onlyRetries reports whether each step is one that failed the last time that it was tried.
func (l ledger) onlyRetries(steps []Step) bool {
	return !slices.ContainsFunc(steps, func(step Step) bool {
		a := l.Attempts[step.key()]
		return a.Problem == nil || a.Digest != step.digest()
	})
}

// passingFailureStands is how long a fault that should pass is still the news, with no try since.
const passingFailureStands = 30 * time.Minute

// standingFailure returns why the same write failed last time, for as long as that says more than
// the wait for a place to try it again.
func standingFailure(a attempt, step Step, now time.Time) *problem {
	if a.Problem == nil || a.Digest != step.digest() {
		return nil
	}
	failure := *a.Problem
	if failure.State == Blocked {
		failure.RetryAt = time.Time{}
		return &failure
	}
	failure.RetryAt = a.StartedAt.Add(passingFailureStands)
	if !now.Before(failure.RetryAt) {
		return nil
	}
	return &failure
}

// withVerdictOf returns the record with an earlier one's state, features and health, if that was a failure.
// So a record does not flicker while a write is tried again.
func (r Record) withVerdictOf(earlier Record) Record {
	if earlier.State != Blocked && earlier.State != Retrying {
		return r
	}
	r.State = earlier.State
	r.Reason = earlier.Reason
	r.Message = earlier.Message
	r.Fix = earlier.Fix
	r.Features = earlier.Features
	r.Health = earlier.Health
	return r
}
