package rollout

import (
	"slices"
	"time"
)

const (
	// stallLimit is how long a rollout may stand still, other than by a soak or a pause, before it raises an alert.
	stallLimit = 2 * time.Hour
	// alertEvery keeps that alert open.
	alertEvery = time.Hour
)

// watchForStall notes whether the rollout has moved, and reports whether it is time to raise the alert.
func (t *turn) watchForStall(id string, status Status, s standing) bool {
	r := t.Rollouts[id]
	mayStandStill := status.Phase != Progressing || status.WaitingFor == ForSoak || len(s.pausedWith) > 0
	stoodStillForAReason := r.MovedAt.IsZero()
	switch {
	case mayStandStill:
		r.MovedAt = time.Time{}
	case stoodStillForAReason || t.moved[id]:
		r.MovedAt = t.now
	}
	stalled := !mayStandStill && t.now.Sub(r.MovedAt) >= stallLimit && t.now.Sub(r.AlertedAt) >= alertEvery
	if stalled {
		r.AlertedAt = t.now
	}
	t.Rollouts[id] = r
	return stalled
}

// nextLook returns the earliest time at which an open rollout could move without a report.
func (t *turn) nextLook(id string, status Status, s standing, a awaited) time.Time {
	r := t.Rollouts[id]
	times := []time.Time{r.GatherUntil}
	for _, p := range s.places {
		times = append(times, p.deadline(), t.answerDue(p, a))
	}
	for _, f := range t.haltingFailures(id, s.waiting) {
		times = append(times, t.reviewDue(f))
		if !f.HealthySince.IsZero() {
			times = append(times, f.HealthySince.Add(RollbackWindow))
		}
	}
	if !r.MovedAt.IsZero() {
		times = append(times, later(r.MovedAt.Add(stallLimit), r.AlertedAt.Add(alertEvery)))
	}
	if status.WaitingFor == ForPolicy && len(s.pausedWith) == 0 {
		// The other policy's check moves this rollout on too. This is in case that is lost.
		times = append(times, t.now.Truncate(resendAfter).Add(resendAfter))
	}
	times = slices.DeleteFunc(times, func(at time.Time) bool { return !at.After(t.now) })
	if len(times) == 0 {
		return time.Time{}
	}
	return slices.MinFunc(times, time.Time.Compare)
}
