package enroll

import (
	"maps"
	"slices"
	"time"
)

// refusedPause is how long to leave settings that Google refused, while nothing changes.
const refusedPause = 6 * time.Hour

// jitter returns numbers from 0 up to 1. Every wait is shortened at random, so that clusters which
// failed together do not come back together.
type jitter func() float64

// around returns delay, less up to a third.
func (j jitter) around(delay time.Duration) time.Duration {
	return delay - time.Duration(j()*float64(delay)/3)
}

// backoff is a wait that grows with each try.
type backoff struct {
	first, longest time.Duration
	factor         time.Duration
}

var (
	busyBackoff  = backoff{first: 3 * time.Second, factor: 2, longest: 90 * time.Second}
	grantBackoff = backoff{first: 30 * time.Second, factor: 2, longest: 3 * time.Minute}
	writeBackoff = backoff{first: 5 * time.Second, factor: 3, longest: 10 * time.Minute}
	readBackoff  = backoff{first: 30 * time.Second, factor: 2, longest: 10 * time.Minute}
)

// after returns the wait after so many earlier tries.
func (b backoff) after(earlierTries int) time.Duration {
	delay := b.first
	for range earlierTries {
		delay *= b.factor
		if delay >= b.longest {
			return b.longest
		}
	}
	return delay
}

// recheckDelay is how long to leave something that only a person can put right, and has lasted so long.
func recheckDelay(lasted time.Duration) time.Duration {
	if lasted > 24*time.Hour {
		return time.Hour
	}
	return min(max(lasted, 5*time.Minute), 15*time.Minute)
}

// retryDelay is how long to leave a write that has just failed. a is its attempt from before that failure.
func retryDelay(a attempt, fault *Fault, cause *problem, now time.Time, j jitter) time.Duration {
	var delay time.Duration
	switch {
	case cause.Reason == SpecRejected && actions[a.Step.Action].sendsSettings:
		delay = refusedPause
	case cause.State == Blocked:
		delay = j.around(recheckDelay(a.failingFor(now)))
	case fault.Kind == Busy:
		delay = j.around(busyBackoff.after(a.Failures))
	case fault.Kind == AgentDenied:
		delay = j.around(grantBackoff.after(a.Failures))
	default:
		delay = j.around(writeBackoff.after(a.Failures))
	}
	return max(delay, fault.RetryAfter)
}

// nextAttempt returns when the tick should pick the cluster up, or zero if it is at rest.
// lookAt is when the plan wants another look in any case.
func nextAttempt(record Record, problems []*problem, lookAt, now time.Time, j jitter) time.Time {
	// A name that never led to a cluster is not tried for ever. The sweep finds the cluster if there is one.
	if record.ClusterID == "" && record.State == Blocked && now.Sub(record.StateSince) > 24*time.Hour {
		return time.Time{}
	}
	next := lookAt
	for _, p := range problems {
		if at := p.nextLook(record, now, j); next.IsZero() || at.Before(next) {
			next = at
		}
	}
	return next
}

// followingOperations returns a record's next attempt, brought forward while a young operation of ours is running.
// That holds whatever the record's state: a write that is on its way has to be recorded, and may hold up others.
//
// The tick sends for the longest overdue first. So a cluster that someone has just created, and is
// waiting for, is made due at once, and goes ahead of a backfill.
func followingOperations(record Record, l ledger, now time.Time) time.Time {
	isYoung := func(a attempt) bool { return a.phase(now) == running && now.Sub(a.StartedAt) < time.Hour }
	if !slices.ContainsFunc(slices.Collect(maps.Values(l.Attempts)), isYoung) {
		return record.NextAttemptAt
	}
	next := now.Add(30 * time.Second)
	if justCreated := record.Creator != "" && !l.WasEnrolled; justCreated {
		next = now.Add(time.Second)
	}
	if record.NextAttemptAt.IsZero() {
		return next
	}
	return earlierOf(record.NextAttemptAt, next)
}

// nextLook returns when to see whether the problem is still there.
func (p *problem) nextLook(record Record, now time.Time, j jitter) time.Time {
	lasted := now.Sub(record.StateSince)
	rhythm := reasons[p.Reason].lookAgain
	switch {
	case p.announcedUntil.After(now):
		return p.announcedUntil
	case rhythm == withBackoff && p.RetryAt.IsZero():
		return now.Add(j.around(readBackoff.after(record.Attempts - 1)))
	case rhythm == withBackoff:
		return p.RetryAt
	case rhythm == soon && lasted < time.Hour:
		return now.Add(j.around(30 * time.Second))
	case rhythm == whenSentFor:
		return now.Add(2 * time.Hour)
	case !p.RetryAt.IsZero() && p.RetryAt.Sub(now) <= time.Hour:
		return p.RetryAt
	default:
		return now.Add(j.around(recheckDelay(lasted)))
	}
}

// waitWithinRun returns how long until a retry or another read-back is due, or runBudget if neither is.
// rereads counts the times that this run has already waited for a read-back.
func waitWithinRun(problems []*problem, rereads int, now time.Time) time.Duration {
	const mostRereads = 3
	wait := runBudget
	for _, p := range problems {
		switch {
		case p.awaitsReadBack && rereads < mostRereads:
			wait = min(wait, time.Second<<rereads)
		case p.State == Retrying:
			wait = min(wait, p.RetryAt.Sub(now))
		}
	}
	return wait
}
