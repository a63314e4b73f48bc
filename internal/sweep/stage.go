package sweep

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/revision"
	"github.com/fleet-enroller/enroller/internal/store"
)

// restageAfter is how long a rollout's scan waits when it could not tell what would change.
const restageAfter = 3 * time.Minute

// unsurveyed returns the sequence of the task's rollout if that still needs its queue, or else zero.
func (s *taskRun) unsurveyed() int64 {
	if e := s.catalog.Entry(s.task.Policy); s.task.Kind == store.PolicyChange && e != nil {
		if r := e.Status.Rollout; r.Underway() && !r.Surveyed {
			return r.Sequence
		}
	}
	return 0
}

// stage adds a cluster to the rollout's queue if the live revision would change it.
func (s *taskRun) stage(ctx context.Context, f Finding) {
	t := &s.task
	if t.Stage.Rollout == 0 || t.Stage.Rollout != s.unsurveyed() || f.Input.Last.State == enroll.Removed && f.Err != nil {
		return
	}
	gate := &s.catalog.Entry(t.Policy).Gate
	if !s.concerns(f) && !gate.Carries(f.Input.Candidate()) || f.Err == nil && f.Gone() {
		return
	}
	after := s.scan.assess(ctx, s.catalog.Assuming(t.Policy), f.Input.Target, f.Input.Last, enroll.Hold{})
	if wait := after.Input.Selection.Wait; wait != nil && wait.Reason == enroll.RolloutPending {
		// It waits for another new policy too, and will get both together.
		after = s.scan.assess(ctx, s.catalog.Assuming(revision.AllPolicies), f.Input.Target, f.Input.Last, enroll.Hold{})
	}
	if f.Err != nil || after.Err != nil {
		t.Stage.Unsure = t.Stage.Unsure || isPassing(f.Err) || isPassing(after.Err)
		s.entrants = append(s.entrants, store.Entrant{Cluster: f.Input.Target.String(), Excused: true})
		return
	}
	if after.Result.FollowedBy == t.Policy {
		if t.Stage.Defaults == nil {
			t.Stage.Defaults = map[string]string{}
		}
		maps.Copy(t.Stage.Defaults, after.Result.Follows)
	}
	if entrant, changes := gate.Entrant(f.Input.Candidate(), f.Result.Record, after.Result); changes {
		s.entrants = append(s.entrants, entrant)
	}
}

// packEntrants adds this run's entrants to the task's.
func (s *taskRun) packEntrants() error {
	if len(s.entrants) == 0 {
		return nil
	}
	earlier, err := s.task.Stage.Queue.Entrants()
	s.task.Stage.Queue, s.entrants = store.NewQueue(append(earlier, s.entrants...)), nil
	return err
}

// handOver gives the rollout its queue, and reports whether it did. A scan that could read nothing
// that proves the revision must not let the rollout complete, so it starts again instead.
func (s *taskRun) handOver(ctx context.Context) (bool, error) {
	t := &s.task
	if t.Stage.Rollout == 0 {
		return true, nil
	}
	entrants, err := t.Stage.Queue.Entrants()
	if err != nil {
		return false, err
	}
	provable := slices.ContainsFunc(entrants, func(e store.Entrant) bool { return !e.Excused })
	if t.Stage.Unsure && !provable {
		s.task = store.Task{Kind: t.Kind, Policy: t.Policy, NextAttemptAt: s.now().Add(restageAfter)}
		return false, nil
	}
	defaults := map[string]string{}
	maps.Copy(defaults, t.Stage.Defaults)
	if err := s.Rollouts.Queue(ctx, t.Policy, t.Stage.Rollout, entrants, defaults); err != nil {
		return false, err
	}
	s.policiesToCheck = append(s.policiesToCheck, t.Policy)
	return true, nil
}

// noteDefaults remembers the changed fleet defaults that a cluster would follow.
func (s *taskRun) noteDefaults(f Finding) {
	if f.Err != nil || len(f.Result.Follows) == 0 || s.task.Stage.Rollout != 0 {
		return
	}
	id := f.Result.FollowedBy
	if s.changedDefaults[id] == nil {
		s.changedDefaults[id] = map[string]string{}
	}
	maps.Copy(s.changedDefaults[id], f.Result.Follows)
}

// follow starts a rollout for each policy whose clusters have a new fleet default to follow.
func (s *taskRun) follow(ctx context.Context) error {
	for _, id := range slices.Sorted(maps.Keys(s.changedDefaults)) {
		if begun, err := s.Rollouts.Follow(ctx, id, s.changedDefaults[id]); err != nil {
			return err
		} else if begun {
			s.policiesToCheck = append(s.policiesToCheck, id)
		}
	}
	return nil
}
