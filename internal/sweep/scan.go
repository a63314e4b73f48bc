package sweep

import (
	"cmp"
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

// Records is what a scan reads from the store.
type Records interface {
	Records(ctx context.Context, filter store.Filter) ([]enroll.Record, error)
	RecordedProjects(ctx context.Context) ([]string, error)
	Holds(ctx context.Context) (map[string]enroll.Hold, error)
}

// Scan looks at many clusters through one bulk read. It writes nothing.
type Scan struct {
	assessor enroll.Assessor
	cloud    Cloud
	store    Records
	policies enroll.Policies
	// texts are the policy texts that decide which projects are in reach.
	texts []*policy.Policy
	// holds is nil until the first project is scanned.
	holds map[string]enroll.Hold
}

// NewScan starts a scan that plans under policies, in the projects that texts can reach.
func NewScan(assessor enroll.Assessor, cloud Cloud, records Records, policies enroll.Policies, texts []*policy.Policy) *Scan {
	assessor.Cloud = cloud
	return &Scan{assessor: assessor, cloud: cloud, store: records, policies: policies, texts: texts}
}

// Project assesses a project's clusters, its fleet's other members, and whatever it has records of.
// The error is only ever the store's. What Google would not give comes back as unreadable.
func (s *Scan) Project(ctx context.Context, ref string) (findings []Finding, unreadable []Unreadable, err error) {
	cause := catchPanic(s.assessor.Abort, func() { findings, unreadable, err = s.scanProject(ctx, ref) })
	if cause != nil {
		return nil, []Unreadable{unreadableProject(ref, fmt.Errorf("panic: %v", cause))}, nil
	}
	return findings, unreadable, err
}

func (s *Scan) scanProject(ctx context.Context, ref string) ([]Finding, []Unreadable, error) {
	var unreadable []Unreadable
	project, projectErr := s.cloud.Project(ctx, ref, false)
	if projectErr != nil {
		project.ID = ref
		unreadable = append(unreadable, unreadableProject(ref, projectErr))
	}
	// Records are read before clusters, so that a record is never newer than what it is compared with.
	records, err := s.recordsByTarget(ctx, project.ID)
	if err != nil {
		return nil, nil, err
	}
	if s.holds == nil {
		s.holds, err = s.store.Holds(ctx)
		if err != nil {
			return nil, nil, err
		}
	}
	targets := slices.Collect(maps.Keys(records))
	if projectErr == nil && !project.ShutDown {
		var listed []enroll.Target
		listed, unreadable = s.listTargets(ctx, project, records)
		targets = append(targets, listed...)
	}

	var findings []Finding
	for _, target := range sortedOnce(targets) {
		last := records[target]
		if last.SchemaVersion > enroll.SchemaVersion {
			continue // a newer release looks after it
		}
		finding := s.assess(ctx, s.policies, target, last, s.holds[target.RecordID()])
		findings = append(findings, finding)
		if finding.Err != nil && last.State != enroll.Removed && !hasError(unreadable, finding.Err) {
			unreadable = append(unreadable, unreadableProject(project.ID, finding.Err))
		}
	}
	return findings, unreadable, nil
}

func (s *Scan) recordsByTarget(ctx context.Context, project string) (map[enroll.Target]enroll.Record, error) {
	records, err := s.store.Records(ctx, store.Filter{Project: project})
	byTarget := map[enroll.Target]enroll.Record{}
	for _, record := range records {
		if target, err := record.Target(); err == nil {
			byTarget[target] = record
		}
	}
	return byTarget, err
}

// listTargets lists a project's GKE clusters, and the members of its fleet that are not on GKE.
// Most projects in a folder use neither GKE nor Hub, so a refusal counts as unreadable only where
// something is expected.
func (s *Scan) listTargets(ctx context.Context, project enroll.Project, records map[enroll.Target]enroll.Record) (targets []enroll.Target, unreadable []Unreadable) {
	hasClusters, hasMembers := recordedKinds(records)

	names, err := s.cloud.Clusters(ctx, project.ID)
	hasNoGKE := IsServiceOffIn(project, err) && !hasClusters && !s.expectsClustersIn(project)
	if err != nil && !hasNoGKE {
		unreadable = append(unreadable, unreadableProject(project.ID, blameQuotaProject(project, err)))
	}
	for _, name := range names {
		targets = append(targets, enroll.Target{Cluster: name})
	}

	expectsFleet := hasMembers || s.isNamedAsFleet(project)
	if !expectsFleet && !s.anyProjectMayBeFleet() {
		return targets, unreadable
	}
	roster, err := s.cloud.Roster(ctx, project.ID, false)
	err = blameQuotaProject(project, err)
	hidesMembers := expectsFleet || isPassing(err) || errors.Is(err, ErrQuotaProject)
	if err != nil && hidesMembers {
		unreadable = append(unreadable, unreadableProject(project.ID, err))
	}
	if roster == nil {
		return targets, unreadable
	}
	for _, member := range roster.All() {
		if member.Kind != "gke" {
			targets = append(targets, enroll.Target{Member: member.Name})
		}
	}
	return targets, unreadable
}

// recordedKinds reports whether there are records of GKE clusters, and of other members, that are not removed.
func recordedKinds(records map[enroll.Target]enroll.Record) (hasClusters, hasMembers bool) {
	for target, record := range records {
		switch {
		case record.State == enroll.Removed:
		case target.IsMember():
			hasMembers = true
		default:
			hasClusters = true
		}
	}
	return hasClusters, hasMembers
}

// sortedOnce puts one project's targets in a stable order, GKE clusters first, and drops repeats.
func sortedOnce(targets []enroll.Target) []enroll.Target {
	slices.SortFunc(targets, func(a, b enroll.Target) int {
		return cmp.Or(
			cmp.Compare(a.Member.ID, b.Member.ID),
			cmp.Compare(a.Member.Location, b.Member.Location),
			cmp.Compare(a.Cluster.Location, b.Cluster.Location),
			cmp.Compare(a.Cluster.Name, b.Cluster.Name),
			cmp.Compare(a.Project(), b.Project()),
		)
	})
	return slices.Compact(targets)
}

// assess turns a panic into the finding's error, so that one cluster cannot stop the scan of the others.
func (s *Scan) assess(ctx context.Context, policies enroll.Policies, target enroll.Target, last enroll.Record, hold enroll.Hold) Finding {
	var f Finding
	cause := catchPanic(s.assessor.Abort, func() { f.Assessment, f.Err = s.assessor.Assess(ctx, policies, target, last, hold) })
	if cause != nil {
		f.Assessment = &enroll.Assessment{Input: enroll.Input{Target: target, Last: last}}
		f.Err = fmt.Errorf("panic on %s: %v", target, cause)
	}
	return f
}

// Reassess assesses a finding's cluster under other policies, from the same bulk read.
func (s *Scan) Reassess(ctx context.Context, f Finding, policies enroll.Policies) Finding {
	return s.assess(ctx, policies, f.Input.Target, f.Input.Last, f.Input.Hold)
}

// catchPanic runs work, and returns what it panicked with, or nil. A panic with abort is passed on.
func catchPanic(abort error, work func()) (cause any) {
	defer func() {
		cause = recover()
		if cause != nil && cause == any(abort) {
			panic(cause)
		}
	}()
	work()
	return nil
}
