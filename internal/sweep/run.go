package sweep

import (
	"context"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/revision"
	"github.com/fleet-enroller/enroller/internal/rollout"
	"github.com/fleet-enroller/enroller/internal/store"
)

// defaultsDigestTTL is how long unchanged fleet defaults are taken to mean that nothing happened. After
// that, a change whose event was lost may have been made and undone.
const defaultsDigestTTL = 15 * time.Minute

// taskRun is one invocation's share of a task. It changes its own copy of the task, which Work then saves.
type taskRun struct {
	*Runner
	task    store.Task
	catalog *revision.Catalog
	scan    *Scan

	// forecasts and requests are what this invocation has found for the rollouts, and the clusters to send for.
	forecasts []rollout.Filed
	requests  []enroll.Request
}

func (r *Runner) newTaskRun(ctx context.Context, task store.Task) (*taskRun, error) {
	catalog, err := r.Loader.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	return &taskRun{
		Runner:  r,
		task:    task,
		catalog: catalog,
		scan:    NewScan(r.Assessor, r.Bulk(), r.Store, catalog, catalog.Policies(task.Policy)),
	}, nil
}

// advance takes the task as far as one invocation may: it lists the projects, scans them, and finishes.
func (s *taskRun) advance(ctx context.Context) error {
	began := s.now()
	if !s.task.Started() {
		if err := s.start(ctx); err != nil {
			return err
		}
	}
	if !s.task.Started() {
		return nil // the projects could not be listed, and a later round tries again
	}
	if err := s.scanRemaining(ctx, began); err != nil {
		return err
	}
	if err := s.handOver(ctx); err != nil {
		return err
	}
	switch {
	case len(s.task.Remaining) > 0:
		s.task.NextAttemptAt = s.now()
		return nil
	case len(s.task.NextRound) > 0:
		s.task = nextRound(s.task, s.now())
		return nil
	}
	return s.finish(ctx)
}

// projectList is the projects that a task is to scan.
type projectList struct {
	projects   []string
	unreadable []Unreadable
	// defaultsDigest is the task's field of that name from now on.
	defaultsDigest string
}

// start lists the task's projects. If that fails for a passing reason, the task is left unstarted until its next round.
func (s *taskRun) start(ctx context.Context) error {
	list, err := s.listProjects(ctx)
	if err != nil {
		return err
	}
	s.task.NotBefore = retryNotBefore(s.task.NotBefore, list.unreadable, s.now())
	if worthAnotherRound(s.task.Round, list.unreadable) {
		s.task = nextRound(s.task, s.now())
		return nil
	}
	s.task.StartedAt = s.now()
	s.task.Remaining = list.projects
	s.task.Round = 0
	s.task.Tally = store.Tally{}
	s.task.DefaultsDigest = list.defaultsDigest
	s.noteUnreadable(list.unreadable)
	return nil
}

func (s *taskRun) listProjects(ctx context.Context) (projectList, error) {
	switch {
	case s.task.Kind == store.FleetChange:
		return s.listFleetProjects(ctx), nil
	case s.task.Project != "":
		return projectList{projects: []string{s.task.Project}}, nil
	case s.task.Kind == store.Sweep:
		if err := s.checkOutdatedPolicies(ctx); err != nil {
			return projectList{}, err
		}
	}
	projects, unreadable, err := s.scan.Reach(ctx)
	return projectList{projects: projects, unreadable: unreadable}, err
}

// listFleetProjects lists no projects if the fleet's defaults are as they were. That is the usual
// case, because our own writes to members cause feature events too.
func (s *taskRun) listFleetProjects(ctx context.Context) projectList {
	fleet, digest, err := s.readFleetDefaults(ctx)
	if err != nil {
		return projectList{unreadable: []Unreadable{unreadableProject(s.task.Project, err)}}
	}
	if digest == s.task.DefaultsDigest && s.now().Sub(s.task.DefaultsReadAt) < defaultsDigestTTL {
		return projectList{defaultsDigest: digest}
	}
	// The old digest goes at once. If the listing fails, the next round must not take the defaults as seen.
	s.task.DefaultsDigest = ""
	s.task.DefaultsReadAt = s.now()
	projects, unreadable := s.scan.fleetReach(ctx, fleet)
	return projectList{projects: projects, unreadable: unreadable, defaultsDigest: digest}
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

// scanRemaining scans projects until none remain or the invocation has done its share.
func (s *taskRun) scanRemaining(ctx context.Context, began time.Time) error {
	projects, clusters := 0, 0
	for len(s.task.Remaining) > 0 && !invocationIsFull(projects, clusters, s.now().Sub(began)) {
		found, err := s.scanProject(ctx, s.task.Remaining[0])
		if err != nil {
			return err
		}
		s.task.Remaining = s.task.Remaining[1:]
		projects++
		clusters += found
	}
	return nil
}

// scanProject notes those of a project's clusters that need a message, and returns how many clusters it looked at.
func (s *taskRun) scanProject(ctx context.Context, id string) (clusters int, err error) {
	findings, unreadable, err := s.scan.Project(ctx, id)
	if err != nil {
		return 0, err
	}
	s.task.NotBefore = retryNotBefore(s.task.NotBefore, unreadable, s.now())
	if worthAnotherRound(s.task.Round, unreadable) {
		s.task.NextRound = append(s.task.NextRound, id)
		return len(findings), nil
	}
	s.noteUnreadable(unreadable)
	for _, f := range findings {
		if sendsMessage(s.task, s.factsOf(f), s.now()) {
			s.requests = append(s.requests, requestFor(s.task, f.Input.Target))
			s.task.Tally.Messages++
		}
		s.noteForecast(f)
		s.countCluster(ctx, f)
		if s.task.Kind == store.Sweep {
			s.logAlerts(ctx, f.Input.Last)
		}
	}
	s.task.Tally.Projects++
	return len(findings), nil
}

// finish stores the policies' counts, and leaves in the task only its result and what the next scan needs.
func (s *taskRun) finish(ctx context.Context) error {
	if err := s.savePolicyCounts(ctx); err != nil {
		return err
	}
	s.task = finished(s.task, s.now())
	s.logFinished(ctx, *s.task.Last)
	return nil
}
