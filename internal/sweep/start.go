package sweep

import (
	"context"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/store"
)

// defaultsDigestTTL is how long unchanged fleet defaults are taken to mean that nothing happened. After
// that, a change whose event was lost may have been made and undone.
const defaultsDigestTTL = 15 * time.Minute

// scope is where a task is to look for its projects.
type scope struct {
	reach      reach
	unreadable []Unreadable
	// defaultsDigest is the task's field of that name from now on.
	defaultsDigest string
}

// start begins the task's walk. If that fails for a passing reason, the task is left unstarted until its next round.
func (s *taskRun) start(ctx context.Context) error {
	where, err := s.findScope(ctx)
	if err != nil {
		return err
	}
	s.task.NotBefore = retryNotBefore(s.task.NotBefore, where.unreadable, s.now())
	if worthAnotherRound(s.task.Round, where.unreadable) {
		return nil
	}
	s.task.StartedAt = s.began
	s.task.Walk = newWalk(where.reach)
	s.task.ResumeAfter = nil
	s.task.Notes = nil
	s.task.Round = 0
	s.task.Tally = store.Tally{}
	s.task.DefaultsDigest = where.defaultsDigest
	s.noteUnreadable(where.unreadable)
	return nil
}

func (s *taskRun) findScope(ctx context.Context) (scope, error) {
	switch {
	case s.task.Kind == store.FleetChange:
		return s.fleetScope(ctx), nil
	case s.task.Project != "":
		return scope{reach: reach{projects: []string{s.task.Project}}}, nil
	case s.task.Kind == store.Sweep:
		if err := s.checkOutdatedPolicies(ctx); err != nil {
			return scope{}, err
		}
		if err := s.Store.MarkOldRemovals(ctx); err != nil {
			return scope{}, err
		}
	}
	whole, err := s.scan.wholeReach(ctx)
	return scope{reach: whole}, err
}

// fleetScope has no projects if the fleet's defaults are as they were. That is the usual
// case, because writes to members cause feature events too.
func (s *taskRun) fleetScope(ctx context.Context) scope {
	fleet, digest, err := s.readFleetDefaults(ctx)
	if err != nil {
		return scope{unreadable: []Unreadable{unreadableProject(s.task.Project, err)}}
	}
	if digest == s.task.DefaultsDigest && s.now().Sub(s.task.DefaultsReadAt) < defaultsDigestTTL {
		return scope{defaultsDigest: digest}
	}
	// The old digest goes at once. If the listing fails, the next round must not take the defaults as seen.
	s.task.DefaultsDigest = ""
	s.task.DefaultsReadAt = s.now()
	projects, unreadable := s.scan.fleetReach(ctx, fleet)
	return scope{reach: reach{projects: projects}, unreadable: unreadable, defaultsDigest: digest}
}

// readFleetDefaults returns the id of the task's fleet, and a digest of its defaults as they are now.
func (s *taskRun) readFleetDefaults(ctx context.Context) (fleet, digest string, err error) {
	project, err := s.Assessor.Cloud.Project(ctx, s.task.Project, false)
	if err != nil {
		return "", "", err
	}
	features, err := s.Assessor.Cloud.FleetFeatures(ctx, project.ID, true)
	if err != nil {
		return "", "", err
	}
	defaults := map[feature.Name]feature.Spec{}
	for name, f := range features {
		defaults[name] = f.Default
	}
	return project.ID, feature.Digest(defaults), nil
}

// checkOutdatedPolicies makes up for lost policy events.
func (s *taskRun) checkOutdatedPolicies(ctx context.Context) error {
	ids, err := s.Checker.Outdated(ctx)
	if err != nil {
		return err
	}
	return s.Outbox.Policies(ctx, ids)
}
