package rollout

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/store"
)

const (
	mostFailuresListed = 20
	// quickStandIns is how many stand-ins a wave takes at once. Further ones come slowly, since
	// something is then likely to be wrong with every cluster.
	quickStandIns = 5
	slowStandIn   = 30 * time.Minute
	mostTries     = 5
)

// Controller opens waves as the clusters in them prove healthy.
type Controller struct {
	Store *store.Store
	Clock enroll.Clock
	Send  func(context.Context, []enroll.Request) error
	Log   *slog.Logger
}

// update stores what change makes of a policy's status, if it returns true.
func (c *Controller) update(ctx context.Context, id string, change func(*store.StatusChange) (bool, error)) (changed bool, err error) {
	for range mostTries {
		var doc store.Doc[store.PolicyStatus]
		if doc, err = c.Store.PolicyStatus(ctx, id); err != nil || !doc.Exists() {
			return false, err
		}
		next := store.StatusChange{Status: doc.Value}
		if changed, err = change(&next); err != nil || !changed {
			return false, err
		}
		now := c.Clock.Now()
		Schedule(&next.Status, now)
		next.Status.UpdatedAt, next.Selects = now, Selects(next.Status) != Selects(doc.Value)
		if _, err = c.Store.SavePolicyStatus(ctx, doc, next); !errors.Is(err, enroll.ErrChanged) {
			break
		}
	}
	return err == nil, err
}

// Follow starts a rollout for fleet defaults that have changed, unless one has them already.
func (c *Controller) Follow(ctx context.Context, id string, defaults map[string]string) (bool, error) {
	return c.update(ctx, id, func(next *store.StatusChange) (bool, error) {
		r, news := next.Status.Rollout, false
		for key, digest := range defaults {
			news = news || r.Followed[key] != digest && r.Defaults[key] != digest
		}
		if !news || r.Underway() && !r.Surveyed {
			return false, nil
		}
		Begin(&next.Status, next.Status.LiveRevision, c.Clock.Now())
		next.Status.Rollout.Defaults = defaults
		return true, nil
	})
}

// Queue gives a rollout the clusters and defaults that its survey found.
func (c *Controller) Queue(ctx context.Context, id string, sequence int64, entrants []store.Entrant, defaults map[string]string) error {
	_, err := c.update(ctx, id, func(next *store.StatusChange) (bool, error) {
		r := &next.Status.Rollout
		if !r.Underway() || r.Surveyed || r.Sequence != sequence {
			return false, nil
		}
		// A carrier that was unwell before the unfinished revision is still excused.
		if before, err := c.Store.RolloutQueue(ctx, id); err != nil && len(r.Unfinished) > 0 {
			return false, err
		} else if len(r.Unfinished) > 0 {
			excused := map[string]bool{}
			for _, e := range before {
				excused[e.Cluster] = e.Excused
			}
			for i, e := range entrants {
				entrants[i].Excused = e.Excused || e.Carrier && excused[e.Cluster]
			}
		}
		order(entrants)
		for key, digest := range r.Defaults {
			if _, seen := defaults[key]; !seen && len(entrants) > 0 {
				defaults[key] = digest
			}
		}
		r.Surveyed, r.Total, r.Defaults, r.NextAttemptAt = true, len(entrants), defaults, c.Clock.Now()
		next.Queue = new(store.NewQueue(entrants))
		if len(entrants) == 0 {
			Finish(&next.Status, c.Clock.Now())
		}
		return true, nil
	})
	return err
}

// Advance judges the open waves of a rollout that is due, and halts it, waits, or opens the next.
// It reports whether the rollout has just completed.
func (c *Controller) Advance(ctx context.Context, id string) (completed bool, err error) {
	var s step
	changed, err := c.update(ctx, id, func(next *store.StatusChange) (bool, error) {
		r, now := &next.Status.Rollout, c.Clock.Now()
		// A halt stands until someone saves the policy again. Then the clusters are judged afresh.
		due := !r.NextAttemptAt.IsZero() && !r.NextAttemptAt.After(now) || r.State == store.Halted && next.Status.EditedAt.After(r.HaltedAt)
		if !r.Underway() || !r.Surveyed || !due {
			return false, nil
		}
		s = step{id: id, status: &next.Status, r: r, was: r.State, now: now}
		var err error
		if s.queue, err = c.Store.RolloutQueue(ctx, id); err != nil {
			return false, err
		}
		if len(s.queue) != r.Total {
			return false, fmt.Errorf("the queue of policy %s does not fit its rollout: edit the policy to start again", id)
		}
		if err := s.judge(ctx, c.Store); err != nil {
			return false, err
		}
		s.decide()
		return true, nil
	})
	if !changed {
		return false, err
	}
	if s.r.State == store.Halted && s.was != store.Halted {
		LogHalted(ctx, c.Log, id, *s.r)
	}
	requests := make([]enroll.Request, len(s.send))
	for i, e := range s.send {
		requests[i].Target, _ = enroll.ParseTarget(e.Cluster) // it was written from a target
		requests[i].Trigger = fmt.Sprintf("policy %s, wave %d", id, s.r.Wave)
	}
	return s.r.State == store.Complete, c.Send(ctx, requests)
}

// LogHalted feeds the alert on halted rollouts.
func LogHalted(ctx context.Context, log *slog.Logger, id string, r store.Rollout) {
	log.ErrorContext(ctx, r.Message, "event", "rolloutHalted", "policy", id, "wave", r.Wave)
}

// step is one look at a rollout.
type step struct {
	id     string
	status *store.PolicyStatus
	r      *store.Rollout
	was    store.RolloutState
	now    time.Time
	queue  []store.Entrant

	count     [failed + 1]int
	failures  []store.Failure
	unreached []store.Entrant
	send      []store.Entrant
}

func (s *step) judge(ctx context.Context, records *store.Store) error {
	ids := make([]string, s.r.Reached)
	for i := range ids {
		ids[i] = recordID(s.queue[i])
	}
	return records.EachRecord(ctx, ids, func(i int, record enroll.Record) {
		e := s.queue[i]
		result, why := stand(e, record, record.Rollouts[s.id] == s.r.Sequence, s.now.Sub(s.r.WaveOpenedAt))
		stuck := record.Reason == enroll.OnHold || record.State == enroll.Blocked
		if result == silent && stuck && s.r.Reached < s.r.Total && slices.Contains(s.r.Suspects, e.Cluster) {
			result, why = failed, fmt.Sprintf("the last revision failed here, and it cannot show that this one works while it is %s. Clear that and resume, or raise maxFailures.", record.Reason)
		}
		// Only proof clears a failure. Repairing the cluster by hand, or putting it on hold, must not let the revision spread.
		if at := slices.IndexFunc(s.r.Failures, func(f store.Failure) bool { return f.Cluster == e.Cluster }); at >= 0 && result != proven && result != failed {
			result, why = failed, s.r.Failures[at].Message
		}
		switch s.count[result]++; result {
		case failed:
			s.failures = append(s.failures, store.Failure{Cluster: e.Cluster, Message: strings.TrimSpace(fmt.Sprintf("%.500s", why))})
		case unreached:
			if record.Lease == nil && (record.State != enroll.Retrying || record.NextAttemptAt.IsZero()) {
				s.unreached = append(s.unreached, e)
			}
		default:
		}
	})
}

func (s *step) decide() {
	r, settings := s.r, Settings(*s.r)
	r.Failures = s.failures[:min(len(s.failures), mostFailuresListed)]
	// A look a little early is made on the next tick, not the one after.
	r.State, r.HaltedAt, r.NextAttemptAt = running(settings), time.Time{}, s.now.Add(45*time.Second+time.Duration(r.Reached/2000)*time.Minute)
	where := fmt.Sprintf("Wave %d, %d of %d clusters", r.Wave, r.Reached, r.Total)
	switch waiting := s.count[unreached] + s.count[underway]; {
	case len(s.failures) > settings.MaxFailures:
		r.State, r.NextAttemptAt, r.SoakingSince = store.Halted, time.Time{}, time.Time{}
		if s.status.Deleted {
			r.NextAttemptAt = s.now.Add(15 * time.Minute) // nobody can save it to have it judged again
		}
		r.HaltedAt = slices.MaxFunc([]time.Time{s.now, s.status.EditedAt}, time.Time.Compare)
		r.Message = fmt.Sprintf("%s: halted, as %d failed. %s: %s", where, len(s.failures), s.failures[0].Cluster, s.failures[0].Message)
	case settings.Paused && (!r.Rollback || r.Wave > 0 && waiting == 0):
		r.Message, r.NextAttemptAt = where+": paused.", s.now.Add(5*time.Minute)
		r.WaveOpenedAt, r.Rechecked = s.now, false // time spent paused does not use up a wave's patience
	case r.Wave == 0:
		s.open(nextSize(*r, settings.Waves, s.queue), true)
	case waiting > 0:
		r.Message, r.SoakingSince = fmt.Sprintf("%s: waiting for %d to be applied and healthy.", where, waiting), time.Time{}
		s.send = s.unreached
	case r.Reached == r.Total:
		Finish(s.status, s.now)
	case s.count[proven] == 0 && !s.queue[r.Reached].Excused:
		r.Message = where + ": none of them can show that the change works, so others stand in."
		if r.StandIns < quickStandIns || s.now.Sub(r.WaveOpenedAt) > slowStandIn {
			s.open(r.Reached+1, false)
		}
	default:
		s.soak(settings.Soak, where)
	}
}

// soak waits, has the waves' health read once more, and then opens the next.
func (s *step) soak(soak time.Duration, where string) {
	r := s.r
	if r.SoakingSince.IsZero() {
		r.SoakingSince, r.Rechecked = s.now, soak < time.Minute
	}
	end := r.SoakingSince.Add(soak)
	r.Message = fmt.Sprintf("%s: healthy, and soaking until %s.", where, end.UTC().Format("15:04 MST"))
	switch recheckAt := end.Add(-70 * time.Second); {
	case !r.Rechecked && s.now.Before(recheckAt):
		r.NextAttemptAt = recheckAt
	case !r.Rechecked:
		r.Rechecked, s.send = true, s.queue[:r.Reached]
	case s.now.Before(end):
		r.NextAttemptAt = end
	default:
		s.open(nextSize(*r, Settings(*r).Waves, s.queue), true)
	}
}

func (s *step) open(size int, newWave bool) {
	r := s.r
	s.send = s.queue[r.Reached:size]
	var admitted strings.Builder
	for _, e := range s.queue[:size] {
		admitted.WriteString(ticket(recordID(e)))
	}
	if r.StandIns++; newWave {
		r.Wave, r.StandIns = r.Wave+1, 0
	}
	r.Admitted, r.Reached, r.WaveOpenedAt, r.SoakingSince = admitted.String(), size, s.now, time.Time{}
	r.Message = fmt.Sprintf("Wave %d, %d of %d clusters: applying.", r.Wave, r.Reached, r.Total)
}
