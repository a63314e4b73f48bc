package enroll

import "time"

// backoff returns first times factor for each of n earlier tries, at most longest, less up to a third at random.
func (r *run) backoff(first, longest time.Duration, factor, n int) time.Duration {
	delay := first
	for range n {
		if delay *= time.Duration(factor); delay >= longest {
			delay = longest
			break
		}
	}
	return delay - time.Duration(r.Random.Float64()*float64(delay)/3)
}

// recheck is how long to leave something that only a person or an upgrade can put right.
func (r *run) recheck(stuck time.Duration) time.Duration {
	delay := min(max(stuck, 5*time.Minute), 15*time.Minute)
	if stuck > 24*time.Hour {
		delay = time.Hour
	}
	return r.backoff(delay, delay, 1, 0)
}

// retryDelay is how long to leave a write that failed.
func (r *run) retryDelay(a *attempt, fault *Fault, failing time.Duration) time.Duration {
	switch {
	case a.Problem.Reason == SpecRejected && (a.Step.Action == ApplySpec || a.Step.Action == UpdateContainerd):
		return refusedPause
	case a.Problem.State == Blocked:
		return r.recheck(failing)
	case fault.Kind == Busy:
		return r.backoff(3*time.Second, 90*time.Second, 2, a.Failures-1)
	case fault.Kind == AgentDenied:
		return r.backoff(30*time.Second, 3*time.Minute, 2, a.Failures-1)
	}
	return r.backoff(5*time.Second, 10*time.Minute, 3, a.Failures-1)
}

// nextAttempt returns when the tick should pick the cluster up, or zero if it is at rest.
func (r *run) nextAttempt(record Record, problems []*problem, lookAt time.Time) time.Time {
	now := r.Clock.Now()
	stuck := now.Sub(record.StateSince)
	// A name that never led to a cluster is not tried for ever. The sweep finds the cluster if there is one.
	if record.ClusterID == "" && record.State == Blocked && stuck > 24*time.Hour {
		return time.Time{}
	}
	next := lookAt
	for _, p := range problems {
		var at time.Time
		switch {
		case p.State == Retrying && p.RetryAt.IsZero():
			at = now.Add(r.backoff(30*time.Second, 10*time.Minute, 2, record.Attempts-1))
		case p.State == Retrying:
			at = p.RetryAt
		case (p.Reason == OperationPending || p.Reason == ClusterNotReady) && stuck < time.Hour:
			at = now.Add(r.backoff(30*time.Second, 30*time.Second, 1, 0))
		case p.Reason == RolloutPending:
			at = now.Add(2 * time.Hour) // the rollout sends for it, and the sweep makes up for a lost message
		case !p.RetryAt.IsZero() && p.RetryAt.Sub(now) <= time.Hour:
			at = p.RetryAt
		default:
			at = now.Add(r.recheck(stuck))
		}
		if next.IsZero() || at.Before(next) {
			next = at
		}
	}
	return next
}
