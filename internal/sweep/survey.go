// Package sweep finds work in bulk. It reads whole projects and fleets at once, plans for each
// cluster with the function's own planner, and sends a message for those that need one.
// It may import enroll, policy, internal/store, internal/revision and internal/rollout.
package sweep

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/store"
	"github.com/fleet-enroller/enroller/policy"
)

// Cloud is Google Cloud, read in bulk.
type Cloud interface {
	enroll.Reader
	Clusters(ctx context.Context, project string) ([]enroll.ClusterName, error)
	Children(ctx context.Context, parent string) (projects, folders []string, err error)
	ProjectID(ctx context.Context, ref string) (string, error)
	VisibleProjects(ctx context.Context) ([]string, error)
}

// Survey looks at many clusters through one bulk read. It writes nothing.
type Survey struct {
	// Assessor's Cloud is set by NewSurvey.
	enroll.Assessor
	cloud    Cloud
	store    *store.Store
	policies enroll.Policies
	// texts are the policies that decide what is in reach.
	texts []*policy.Policy
	holds map[string]enroll.Hold
}

// NewSurvey starts a survey under policies, whose texts are given for finding what is in their reach.
func NewSurvey(assessor enroll.Assessor, cloud Cloud, records *store.Store, policies enroll.Policies, texts []*policy.Policy) *Survey {
	assessor.Cloud = cloud
	return &Survey{assessor, cloud, records, policies, texts, nil}
}

// Finding is one cluster in a survey. With Err set, the assessment is incomplete.
type Finding struct {
	*enroll.Assessment
	Err error
}

// Gap is something that could not be read. What lies in it is unknown, never absent.
type Gap struct {
	Name string
	Err  error
}

// Passing reports whether the gap is likely to close by itself.
func (g Gap) Passing() bool {
	fault, ok := errors.AsType[*enroll.Fault](g.Err)
	return ok && fault.Passing()
}

// Project assesses a project's clusters, its fleet's other members, and whatever it has records of.
// An error is the store's; trouble with Google comes back as gaps.
func (s *Survey) Project(ctx context.Context, ref string) (findings []Finding, gaps []Gap, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			if cause == any(s.Abort) {
				panic(cause)
			}
			findings, gaps = nil, []Gap{{"projects/" + ref, fmt.Errorf("panic: %v", cause)}}
		}
	}()
	project, err := s.cloud.Project(ctx, ref, false)
	if err != nil {
		gaps, project.ID = append(gaps, Gap{"projects/" + ref, err}), ref
	}
	// Records are read before Google, so that a record is never newer than what it is compared with.
	records, err := s.store.Records(ctx, store.Filter{Project: project.ID})
	if err != nil {
		return nil, nil, err
	}
	if s.holds == nil {
		if s.holds, err = s.store.Holds(ctx); err != nil {
			return nil, nil, err
		}
	}
	last := map[enroll.Target]enroll.Record{}
	hasMembers, hasClusters := false, false
	for _, record := range records {
		if target, err := record.Target(); err == nil {
			last[target] = record
			live := record.State != enroll.Removed
			hasMembers, hasClusters = hasMembers || live && target.IsMember(), hasClusters || live && !target.IsMember()
		}
	}
	if len(gaps) == 0 {
		targets, unread := s.targets(ctx, project, hasClusters, hasMembers)
		gaps = unread
		for _, target := range targets {
			if _, known := last[target]; !known {
				last[target] = enroll.Record{}
			}
		}
	}
	for _, target := range slices.SortedFunc(maps.Keys(last), compareTargets) {
		if last[target].SchemaVersion > enroll.SchemaVersion {
			continue
		}
		finding := s.assess(ctx, s.policies, target, last[target], s.holds[target.RecordID()])
		findings = append(findings, finding)
		if finding.Err != nil && last[target].State != enroll.Removed && !slices.ContainsFunc(gaps, func(g Gap) bool { return g.Err.Error() == finding.Err.Error() }) {
			gaps = append(gaps, Gap{"projects/" + project.ID, finding.Err})
		}
	}
	return findings, gaps, nil
}

func compareTargets(a, b enroll.Target) int {
	return slices.Compare([]string{a.Member.ID, a.Member.Location, a.Cluster.Location, a.Cluster.Name}, []string{b.Member.ID, b.Member.Location, b.Cluster.Location, b.Cluster.Name})
}

// assess keeps a panic on one cluster from losing the others.
func (s *Survey) assess(ctx context.Context, policies enroll.Policies, target enroll.Target, last enroll.Record, hold enroll.Hold) (f Finding) {
	defer func() {
		if cause := recover(); cause != nil {
			if cause == any(s.Abort) {
				panic(cause)
			}
			f = Finding{&enroll.Assessment{Input: enroll.Input{Target: target, Last: last}}, fmt.Errorf("panic on %s: %v", target, cause)}
		}
	}()
	f.Assessment, f.Err = s.Assess(ctx, policies, target, last, hold)
	return f
}

// Again assesses a finding's cluster under other policies, from the same bulk read.
func (s *Survey) Again(ctx context.Context, f Finding, policies enroll.Policies) Finding {
	return s.assess(ctx, policies, f.Input.Target, f.Input.Last, f.Input.Hold)
}

func (s *Survey) targets(ctx context.Context, project enroll.Project, hasClusters, hasMembers bool) (targets []enroll.Target, gaps []Gap) {
	names, err := s.cloud.Clusters(ctx, project.ID)
	if err != nil && (hasClusters || !serviceOff(err) || s.names(project)) {
		gaps = append(gaps, Gap{"projects/" + project.ID, err})
	}
	for _, name := range names {
		targets = append(targets, enroll.Target{Cluster: name})
	}
	named, possible := s.isFleet(project)
	if !hasMembers && !named && !possible {
		return targets, gaps
	}
	roster, err := s.cloud.Roster(ctx, project.ID, false)
	if err != nil {
		if gap := (Gap{"projects/" + project.ID, err}); hasMembers || named || gap.Passing() {
			gaps = append(gaps, gap)
		}
		return targets, gaps
	}
	for _, member := range roster.All() {
		if member.Kind != "gke" {
			targets = append(targets, enroll.Target{Member: member.Name})
		}
	}
	return targets, gaps
}

// serviceOff is the answer from the many projects in a folder that do not use GKE at all.
func serviceOff(err error) bool {
	fault, ok := errors.AsType[*enroll.Fault](err)
	return ok && fault.Kind == enroll.ServiceOff
}

// NeedsWork reports whether reconciling the cluster would write anything, to Google or to its record.
func (s *Survey) NeedsWork(f Finding) bool {
	last := f.Input.Last
	if f.Err != nil {
		// Only the cluster's own run can put the fault in its record.
		return last.Cluster == "" || !(Gap{Err: f.Err}).Passing() && last.State != enroll.Removed && last.State != enroll.Blocked
	}
	return len(f.Result.Steps) > 0 && !s.ReadOnly || s.Record(f.Assessment, false).Differs(last)
}

// Concerns reports whether a policy matches a finding's cluster in any of its texts, or used to.
func Concerns(f Finding, id string, texts []*policy.Policy) bool {
	if slices.Contains(f.Input.Last.Policies, id) || f.Input.Last.Rollouts[id] > 0 {
		return true
	}
	subject := f.Input.Subject()
	return subject.Name != "" && slices.ContainsFunc(texts, func(p *policy.Policy) bool {
		if p.ID != id {
			return false
		}
		match := p.Match(subject)
		return match.Matched || match.Err != nil
	})
}
