package enroll

import "time"

const (
	// readLag is how long a finished write may stay invisible before it counts as lost.
	readLag = 90 * time.Second
	// replyLag is how long a request that got no answer may still take effect.
	replyLag = 3 * time.Minute
	// mostLost is how often a write is lost before it counts as having no effect.
	mostLost = 3
	// lostPause and refusedPause are how long to leave a write that had no effect, or was refused, while nothing changes.
	lostPause    = time.Hour
	refusedPause = 6 * time.Hour
)

// propose adds a step to the plan, unless an earlier attempt says to wait. Then it returns why.
func (p *planner) propose(step Step) *problem {
	p.wanted[step.key()] = true
	if a := p.mem.Attempts[step.key()]; a != nil && !step.later {
		if trouble := p.underway(a); trouble != nil {
			return trouble
		}
		if a.Digest == step.digest() {
			if a.Problem != nil && p.Now.Before(a.Problem.RetryAt) {
				trouble := *a.Problem
				return &trouble
			}
			if retryAt := a.DoneAt.Add(lostPause); a.Lost+1 >= mostLost && p.Now.Before(retryAt) {
				return blocked(NotEffective, "Google accepted %q %d times, but read-back never showed it.", step.Summary, mostLost).
					fix("Look for another tool that writes %s, then re-trigger the cluster.", step.Resource)
			}
		}
	}
	p.Steps = append(p.Steps, step)
	return nil
}

// underway says so when an attempt's operation is running, or has ended too lately to be sure to show.
func (p *planner) underway(a *attempt) *problem {
	if a.Operation != nil {
		return waiting(OperationPending, "Waiting for Google to %s.", a.Step.Summary)
	}
	if p.Now.Before(a.DoneAt.Add(readLag)) {
		trouble := waiting(OperationPending, "Waiting for read-back after %q.", a.Step.Summary)
		trouble.reread = true
		return trouble
	}
	return nil
}

// confirm forgets an attempt whose effect has been read back, once its operation has ended.
func (p *planner) confirm(key string) {
	if a := p.mem.Attempts[key]; a != nil && a.Operation == nil {
		delete(p.mem.Attempts, key)
	}
}

// retire forgets an attempt that is no longer wanted. While it could still land, it is waited for
// instead, because what was observed may be about to change.
func (p *planner) retire(key string) {
	a := p.mem.Attempts[key]
	if a == nil || p.wanted[key] || p.report(p.underway(a)) {
		return
	}
	if a.Unsure && p.Now.Before(a.StartedAt.Add(replyLag)) {
		p.report(waiting(OperationPending, "Waiting to see whether %q, which got no answer, took effect.", a.Step.Summary))
		return
	}
	delete(p.mem.Attempts, key)
}
