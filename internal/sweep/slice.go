package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/revision"
	"github.com/fleet-enroller/enroller/internal/store"
)

// What one invocation takes on. The cluster limit bounds its memory.
const (
	sliceProjects = 40
	sliceClusters = 2000
	sliceTime     = 45 * time.Second
	// mostRounds is how often a project is tried while it fails for a passing reason.
	mostRounds     = 3
	mostUnreadable = 200
	// defaultsMemory is how long unchanged defaults are taken to mean that nothing happened. A change
	// whose event was lost may have come and gone since.
	defaultsMemory = 15 * time.Minute
)

// slice is one invocation's share of a task.
type slice struct {
	*Runner
	task    store.Task
	catalog *revision.Catalog
	survey  *Survey

	entrants []store.Entrant
	// follows holds changed fleet defaults by policy, and check the policies that now have something due.
	follows map[string]map[string]string
	check   []string
}

func (s *slice) run(ctx context.Context) error {
	t, began := &s.task, s.now()
	if t.StartedAt.IsZero() {
		if listed, err := s.list(ctx); err != nil || !listed {
			return err
		}
	}
	for projects, clusters := 0, 0; len(t.Remaining) > 0; projects++ {
		if projects == sliceProjects || clusters >= sliceClusters || projects > 0 && s.now().Sub(began) > sliceTime {
			t.NextAttemptAt = s.now()
			return nil
		}
		n, err := s.project(ctx, t.Remaining[0])
		if err != nil {
			return err
		}
		t.Remaining, clusters = t.Remaining[1:], clusters+n
	}
	if len(t.Again) > 0 {
		t.Remaining, t.Again = t.Again, nil
		s.retryLater()
		return nil
	}
	if err := s.packEntrants(); err != nil {
		return err
	}
	if handed, err := s.handOver(ctx); err != nil || !handed {
		return err
	}
	return s.finish(ctx)
}

func (s *slice) retryLater() {
	s.task.Round++
	s.task.NextAttemptAt = s.now().Add(time.Duration(s.task.Round) * time.Minute)
	if s.task.NotBefore.After(s.task.NextAttemptAt) {
		s.task.NextAttemptAt = s.task.NotBefore
	}
}

// mayRetry reports whether gaps are worth another round, and notes how long Google asked us to wait.
func (s *slice) mayRetry(gaps []Gap) bool {
	for _, gap := range gaps {
		if fault, ok := errors.AsType[*enroll.Fault](gap.Err); ok && s.now().Add(fault.RetryAfter).After(s.task.NotBefore) {
			s.task.NotBefore = s.now().Add(fault.RetryAfter)
		}
	}
	return s.task.Round+1 < mostRounds && slices.ContainsFunc(gaps, Gap.Passing)
}

// list finds the projects to survey, and reports whether it has.
func (s *slice) list(ctx context.Context) (listed bool, err error) {
	t := &s.task
	var gaps []Gap
	defaults := t.Defaults
	switch {
	case t.Kind == store.FleetChange:
		t.Remaining, defaults, gaps = s.listFleet(ctx)
	case t.Project != "":
		t.Remaining = []string{t.Project}
	default:
		if t.Kind == store.Sweep {
			if err := s.checkPolicies(ctx); err != nil {
				return false, err
			}
		}
		if t.Remaining, gaps, err = s.survey.Reach(ctx); err != nil {
			return false, err
		}
	}
	if s.mayRetry(gaps) {
		t.Remaining = nil
		s.retryLater()
		return false, nil
	}
	t.StartedAt, t.Round, t.Tally, t.Defaults = s.now(), 0, store.Tally{}, defaults
	t.Stage = store.Stage{Rollout: s.unsurveyed()}
	s.noteGaps(gaps)
	return true, nil
}

// listFleet lists nothing when the fleet's features are as they were, as after our own writes.
func (s *slice) listFleet(ctx context.Context) (projects []string, defaults string, gaps []Gap) {
	fleet, err := s.Assessor.Cloud.Project(ctx, s.task.Project, false)
	var features map[feature.Name]enroll.FleetFeature
	if err == nil {
		features, err = s.Assessor.Cloud.FleetFeatures(ctx, fleet.ID, true)
	}
	if err != nil {
		return nil, "", []Gap{{"projects/" + s.task.Project, err}}
	}
	specs := map[feature.Name]feature.Spec{}
	for name, f := range features {
		specs[name] = f.Default
	}
	if defaults = feature.Digest(specs); defaults == s.task.Defaults && s.now().Sub(s.task.DefaultsAt) < defaultsMemory {
		return nil, defaults, nil
	}
	s.task.Defaults, s.task.DefaultsAt = "", s.now()
	projects, gaps = s.survey.fleetReach(ctx, fleet.ID)
	return projects, defaults, gaps
}

// checkPolicies makes up for lost policy events.
func (s *slice) checkPolicies(ctx context.Context) error {
	ids, err := s.Checker.Outdated(ctx)
	if err != nil {
		return err
	}
	return s.Outbox.Policies(ctx, ids)
}

func (s *slice) noteGaps(gaps []Gap) {
	tally := &s.task.Tally
	for _, gap := range gaps {
		s.task.Stage.Unsure = s.task.Stage.Unsure || gap.Passing()
		if tally.UnreadableCount++; len(tally.Unreadable) < mostUnreadable {
			tally.Unreadable = append(tally.Unreadable, store.Unreadable{Name: gap.Name, Error: fmt.Sprintf("%.500s", gap.Err)})
		}
	}
}

// project surveys one project, and returns how many clusters it has.
func (s *slice) project(ctx context.Context, id string) (int, error) {
	t := &s.task
	findings, gaps, err := s.survey.Project(ctx, id)
	if err != nil {
		return 0, err
	}
	if s.mayRetry(gaps) {
		t.Again = append(t.Again, id)
		return len(findings), nil
	}
	s.noteGaps(gaps)
	var requests []enroll.Request
	for _, f := range findings {
		if req, wanted := s.request(f); wanted {
			requests = append(requests, req)
		}
		s.stage(ctx, f)
		s.noteDefaults(f)
		if f.Err == nil && !f.Gone() {
			t.Tally.Clusters++
			s.count(ctx, f)
		}
		if t.Kind == store.Sweep {
			s.logStuck(ctx, f.Input.Last)
			enroll.LogUnhealthy(ctx, s.Log, f.Input.Last)
		}
	}
	t.Tally.Projects++
	t.Tally.Messages += len(requests)
	return len(findings), s.Outbox.Clusters(ctx, requests)
}

// request says whether the task sends a message for a cluster.
func (s *slice) request(f Finding) (enroll.Request, bool) {
	t, last := s.task, f.Input.Last
	req := enroll.Request{Target: f.Input.Target}
	gone := last.State == enroll.Removed && (f.Err != nil || f.Gone())
	switch t.Kind {
	case store.Retrigger:
		req.Trigger, req.Retrigger, req.DryRun = "re-trigger", t.MessageID, t.DryRun
		return req, !gone && (t.Policy == "" || s.concerns(f))
	case store.PolicyChange:
		req.Trigger = "policy " + t.Policy
		touched := s.concerns(f) || last.Reason == enroll.PolicyInvalid || last.Reason == enroll.RolloutPending || len(last.Plan)+len(last.Warnings) > 0
		return req, !gone && touched && (f.Err != nil || s.survey.NeedsWork(f))
	case store.FleetChange:
		req.Trigger = "fleet default changed"
		return req, last.Membership != nil && last.Lease == nil && last.Reason != enroll.OperationPending && s.survey.NeedsWork(f)
	}
	req.Trigger = "sweep"
	// The tick comes round to a cluster that has a next attempt, and its backoff should hold.
	soon := !last.NextAttemptAt.IsZero() && last.NextAttemptAt.Before(s.now().Add(Interval))
	return req, !soon && s.survey.NeedsWork(f)
}

func (s *slice) concerns(f Finding) bool { return Concerns(f, s.task.Policy, s.survey.texts) }

// logStuck feeds the alert on clusters that stay unenrolled.
func (s *slice) logStuck(ctx context.Context, record enroll.Record) {
	const tooLong = time.Hour
	unsettled := record.State == enroll.Blocked || record.State == enroll.Retrying || record.State == enroll.Waiting && record.Reason != enroll.RolloutPending
	// A record with no next attempt is of a name that never led to a cluster.
	if unsettled && !record.NextAttemptAt.IsZero() && s.now().Sub(record.StateSince) > tooLong {
		s.Log.WarnContext(ctx, "cluster is stuck", "event", "stuck", "cluster", record.Cluster, "state", record.State, "reason", record.Reason, "fix", record.Fix)
	}
}

func (s *slice) finish(ctx context.Context) error {
	t, tally := s.task, s.task.Tally
	if t.Kind == store.Sweep || t.Kind == store.PolicyChange {
		for _, e := range s.catalog.Entries() {
			if t.Policy == "" || e.ID == t.Policy {
				if err := s.saveCounts(ctx, e, tally.Policies[e.ID]); err != nil {
					return err
				}
			}
		}
	}
	tally.FinishedAt, tally.Policies = s.now(), nil
	s.task = store.Task{
		Kind: t.Kind, Project: t.Project, Policy: t.Policy, DryRun: t.DryRun, MessageID: t.MessageID, Defaults: t.Defaults, DefaultsAt: t.DefaultsAt,
		Last: &tally, ExpireAt: s.now().Add(taskLife),
	}
	if t.Kind == store.Sweep {
		s.task.NextAttemptAt, s.task.ExpireAt = t.StartedAt.Truncate(time.Minute).Add(Interval), time.Time{}
	}
	for _, gap := range tally.Unreadable {
		s.Log.WarnContext(ctx, "could not read "+gap.Name, "event", "unreadable", "resource", gap.Name, "error", gap.Error)
	}
	s.Log.InfoContext(ctx, string(t.Kind)+" survey finished", "event", string(t.Kind)+"Finished",
		"projects", tally.Projects, "clusters", tally.Clusters, "messages", tally.Messages, "unreadable", tally.UnreadableCount)
	return nil
}
