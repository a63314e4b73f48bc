package outlook

import (
	"strings"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/rollout"
	"github.com/fleet-enroller/enroller/internal/store"
	"github.com/fleet-enroller/enroller/policy"
)

// want is a verdict's outcome and reason, and a part of its message or fix.
type want struct {
	outcome      Outcome
	reason, says string
}

func (w want) check(t *testing.T, name string, got Verdict) {
	t.Helper()
	if got.Outcome != w.outcome || got.Reason != w.reason || !strings.Contains(got.Message+" "+got.Fix, w.says) {
		t.Errorf("%s: got %+v, want %+v", name, got, w)
	}
}

func record(state enroll.State, reason enroll.Reason, fix string) enroll.Record {
	return enroll.Record{ClusterID: "new", State: state, Reason: reason, Fix: fix, Stuck: reason == enroll.FeatureOrder && fix != ""}
}

func withSync(r enroll.Record, status enroll.FeatureStatus) enroll.Record {
	r.Features = map[feature.Name]enroll.FeatureStatus{feature.ConfigManagement: status}
	r.Health = status.Health
	return r
}

// asking has a record ask for one write of each policy.
func asking(r enroll.Record, policies ...string) enroll.Record {
	var report rollout.Report
	for _, id := range policies {
		report.Asks = append(report.Asks, rollout.Ask{Key: id, Changes: rollout.Changes{{Policy: id}}})
	}
	r.RolloutReport = report.Encode()
	return r
}

var (
	enrolled = record(enroll.Enrolled, "", "")
	healthy  = Goal{Healthy: true}
	current  = Goal{Healthy: true, Current: true}
)

func TestOfRecord(t *testing.T) {
	rollouts := map[string]Verdict{"moving": underway("", "Wave 1"), "halted": needsPerson(Halted, "1 failed", "go back")}
	failing := enroll.FeatureStatus{Health: feature.Error, HealthMessage: "KNV2004"}
	failingWithChange := enroll.FeatureStatus{Health: feature.Error, Reason: enroll.RolloutPending}
	unplaced := record(enroll.Waiting, enroll.RolloutPending, "")
	outOfTurn := record(enroll.Waiting, enroll.FeatureOrder, "")
	for name, c := range map[string]struct {
		record enroll.Record
		goal   Goal
		want   want
	}{
		"no record":                     {enroll.Record{}, Goal{}, want{Underway, "", "not looked"}},
		"being created":                 {record(enroll.Waiting, enroll.ClusterNotReady, ""), Goal{}, want{Underway, "ClusterNotReady", ""}},
		"a passing fault":               {record(enroll.Retrying, enroll.APIError, ""), Goal{}, want{Underway, "ApiError", ""}},
		"blocked":                       {record(enroll.Blocked, enroll.OtherFleet, "Unregister it"), Goal{}, want{NeedsPerson, "OtherFleet", "Unregister it"}},
		"too old":                       {record(enroll.Waiting, enroll.VersionBelowMinimum, "upgrade"), Goal{}, want{NeedsPerson, "VersionBelowMinimum", "upgrade"}},
		"held":                          {record(enroll.Skipped, enroll.OnHold, "--release"), Goal{}, want{NeedsPerson, "OnHold", "--release"}},
		"unmatched":                     {record(enroll.Skipped, enroll.NoMatchingPolicy, ""), Goal{}, want{NeedsPerson, "NoMatchingPolicy", "enroller explain"}},
		"a dry run":                     {record(enroll.Planned, "", ""), Goal{}, want{NeedsPerson, DryRun, ""}},
		"read-only":                     {record(enroll.Planned, enroll.ReadOnly, ""), Goal{}, want{NeedsPerson, "ReadOnly", ""}},
		"out of turn":                   {outOfTurn, Goal{}, want{Underway, "FeatureOrder", ""}},
		"out of turn for good":          {record(enroll.Waiting, enroll.FeatureOrder, "Add mesh"), Goal{}, want{NeedsPerson, "FeatureOrder", "Add mesh"}},
		"out of turn behind a halt":     {asking(outOfTurn, "halted"), Goal{}, want{NeedsPerson, Halted, ""}},
		"an error, for enrolled":        {withSync(enrolled, failing), Goal{}, want{Reached, "", "Config Sync is in error. KNV2004."}},
		"an error, for healthy":         {withSync(enrolled, failing), healthy, want{NeedsPerson, Unhealthy, "KNV2004"}},
		"an error whose fix is coming":  {asking(withSync(enrolled, failingWithChange), "moving"), healthy, want{Underway, Unhealthy, ""}},
		"an error whose fix is halted":  {asking(withSync(enrolled, failingWithChange), "halted"), healthy, want{NeedsPerson, Unhealthy, ""}},
		"an error, and another change":  {asking(withSync(enrolled, failing), "moving"), healthy, want{NeedsPerson, Unhealthy, ""}},
		"pending":                       {withSync(enrolled, enroll.FeatureStatus{Health: feature.Pending}), healthy, want{Underway, HealthPending, "Config Sync"}},
		"overdue":                       {withSync(enrolled, enroll.FeatureStatus{Health: feature.Pending, HealthOverdue: true}), healthy, want{NeedsPerson, Unhealthy, "has not become healthy"}},
		"a warning":                     {withSync(enrolled, enroll.FeatureStatus{Health: feature.Warning, HealthOverdue: true}), healthy, want{Reached, "", "has a warning"}},
		"no features":                   {enrolled, healthy, want{Reached, "", "no feature"}},
		"enrolled, beside a halt":       {asking(enrolled, "halted"), healthy, want{Reached, "", ""}},
		"to be current, behind a halt":  {asking(enrolled, "halted"), current, want{NeedsPerson, Halted, "rollout of halted. 1 failed"}},
		"one write can still be placed": {asking(unplaced, "halted", "moving"), Goal{}, want{Underway, "RolloutPending", "Wave 1"}},
		"a rollout that is not open":    {asking(unplaced, "unheard"), Goal{}, want{Underway, "RolloutPending", ""}},
	} {
		c.want.check(t, name, OfRecord(c.record, c.goal, rollouts))
	}
}

func TestOfCluster(t *testing.T) {
	created := time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)
	starting := record(enroll.Waiting, enroll.ClusterNotReady, "")
	deniedAt := func(at time.Time) enroll.Record {
		return enroll.Record{State: enroll.Blocked, Reason: enroll.PermissionDenied, Fix: "Grant", UpdatedAt: at}
	}
	readOnly := enroll.Record{State: enroll.Planned, Reason: enroll.ReadOnly, UpdatedAt: created}
	earlier := enroll.Record{ClusterID: "old", State: enroll.Enrolled}
	for name, c := range map[string]struct {
		cluster Cluster
		want    want
	}{
		"not there yet":                  {Cluster{Stored: earlier, Missing: true, MissingFor: time.Minute}, want{Underway, ClusterNotFound, ""}},
		"never there":                    {Cluster{Missing: true, MissingFor: 2 * time.Minute}, want{NeedsPerson, ClusterNotFound, ""}},
		"only a dry run matches":         {Cluster{Fresh: starting, DryRuns: []string{"trial"}}, want{NeedsPerson, DryRun, "enforce in trial"}},
		"an earlier cluster's success":   {Cluster{Stored: earlier, Fresh: enrolled}, want{Underway, "", "to record"}},
		"an earlier cluster's refusal":   {Cluster{Stored: deniedAt(created.Add(-time.Second)), Fresh: starting, CreatedAt: created}, want{Underway, "ClusterNotReady", ""}},
		"the function is refused":        {Cluster{Stored: deniedAt(created), Fresh: starting, CreatedAt: created}, want{NeedsPerson, "PermissionDenied", "Grant"}},
		"a block that has been mended":   {Cluster{Stored: record(enroll.Blocked, enroll.ScopeNotFound, ""), Fresh: record(enroll.Waiting, enroll.OperationPending, "")}, want{Underway, "OperationPending", ""}},
		"broken since its record":        {Cluster{Stored: enrolled, Fresh: withSync(enrolled, enroll.FeatureStatus{Health: feature.Error})}, want{NeedsPerson, Unhealthy, ""}},
		"read-only since the wait began": {Cluster{Stored: readOnly, Fresh: starting, WaitBegan: created.Add(-time.Second)}, want{NeedsPerson, "ReadOnly", ""}},
		"read-only before it":            {Cluster{Stored: readOnly, Fresh: starting, WaitBegan: created.Add(time.Second)}, want{Underway, "ClusterNotReady", ""}},
		"both agree":                     {Cluster{Stored: enrolled, Fresh: enrolled}, want{Reached, "", ""}},
	} {
		c.want.check(t, name, OfCluster(c.cluster, healthy, nil))
	}
}

func TestOfRollout(t *testing.T) {
	open := func(state rollout.Phase, change func(*store.Rollout)) func(*Rollout) {
		return func(r *Rollout) {
			r.Status.Rollout.State = state
			change(&r.Status.Rollout)
		}
	}
	invalid := func(r *Rollout) {
		r.Status.Valid = false
		r.Status.Errors = []policy.Issue{{Field: "mode", Message: "unknown"}}
	}
	waiting := func(fix string) func(*Rollout) {
		return func(r *Rollout) { r.Waiting = []enroll.Record{record(enroll.Waiting, enroll.FeatureOrder, fix)} }
	}
	behind := func(own rollout.Phase, other Verdict) func(*Rollout) {
		return func(r *Rollout) {
			r.Status.Rollout.State = own
			r.Waiting = []enroll.Record{asking(record(enroll.Waiting, enroll.FeatureOrder, ""), "sync")}
			r.Movements = map[string]Verdict{"sync": other}
		}
	}
	paused := needsPerson(Paused, "Paused.", "resume sync")
	for name, c := range map[string]struct {
		change func(*Rollout)
		want   want
	}{
		"complete":                    {func(*Rollout) {}, want{Reached, "", ""}},
		"the previous rollout's end":  {func(r *Rollout) { r.EditPending = true }, want{Underway, EditPending, ""}},
		"an invalid edit":             {invalid, want{NeedsPerson, "PolicyInvalid", "mode: unknown"}},
		"an invalid edit, corrected":  {func(r *Rollout) { invalid(r); r.EditPending = true }, want{Underway, EditPending, ""}},
		"a later invalid edit":        {func(r *Rollout) { invalid(r); r.Awaited = 2 }, want{Reached, "", ""}},
		"replaced":                    {func(r *Rollout) { r.Awaited = 1 }, want{NeedsPerson, Superseded, "replaced revision 1"}},
		"a dry run":                   {func(r *Rollout) { r.Status.Mode = policy.DryRun }, want{Reached, "", "writes nothing"}},
		"the previous rollout's halt": {open(rollout.Halted, func(r *store.Rollout) { r.Scanned = false }), want{Underway, "", "Finding"}},
		"halted":                      {open(rollout.Halted, func(*store.Rollout) {}), want{NeedsPerson, Halted, "resume prod"}},
		"halted, and resumed":         {open(rollout.Halted, func(r *store.Rollout) { r.Rejudging = true }), want{Underway, Halted, ""}},
		"paused":                      {open(rollout.Paused, func(r *store.Rollout) { r.SettingsJSON = `{"Paused":true}` }), want{NeedsPerson, Paused, "resume prod"}},
		"a pause that was lifted":     {open(rollout.Paused, func(*store.Rollout) {}), want{Underway, "", ""}},
		"an approval":                 {open(rollout.Progressing, func(r *store.Rollout) { r.WaitingFor = rollout.ForApproval }), want{NeedsPerson, ApprovalNeeded, ""}},
		"a window":                    {open(rollout.Progressing, func(r *store.Rollout) { r.WaitingFor = rollout.ForWindow }), want{Underway, "Window", ""}},
		"stuck":                       {open(rollout.Progressing, func(r *store.Rollout) { r.Stuck = true }), want{NeedsPerson, Stuck, ""}},
		"a cluster left out":          {func(r *Rollout) { r.Status.Rollout.NotReached = 1 }, want{NeedsPerson, NotReached, "--max-unreached"}},
		"a project left out":          {func(r *Rollout) { r.Status.Rollout.Unreadable = 1 }, want{NeedsPerson, NotReached, ""}},
		"a cluster that is only late": {func(r *Rollout) { r.Status.Rollout.NotReached, r.Status.Rollout.Delayed = 1, 1 }, want{Underway, NotReached, ""}},
		"one late, and one left out":  {func(r *Rollout) { r.Status.Rollout.NotReached, r.Status.Rollout.Delayed = 2, 1 }, want{NeedsPerson, NotReached, ""}},
		"as many as are allowed":      {func(r *Rollout) { r.Status.Rollout.NotReached, r.MostUnreached = 2, 2 }, want{Reached, "", ""}},
		"a tolerated failure":         {func(r *Rollout) { r.Status.Rollout.Failures = []store.Failure{{}} }, want{Reached, "", "1 failed"}},
		"nothing but failures":        {func(r *Rollout) { r.Status.Rollout.LiveFailed = true }, want{NeedsPerson, Failed, ""}},
		"a failure beside proof": {
			open(rollout.Complete, func(r *store.Rollout) { r.LiveFailed, r.Trusted = true, []store.Milestone{{Revision: 2}} }), want{Reached, "", ""},
		},
		"a feature has yet to ask": {waiting(""), want{Underway, "FeatureOrder", ""}},
		"a feature will never ask": {waiting("Add mesh"), want{NeedsPerson, NotReached, "waits for another"}},

		"a feature is behind a rollout that moves": {behind(rollout.Complete, underway("", "Wave 1")), want{Underway, "FeatureOrder", ""}},
		"a feature is behind a pause":              {behind(rollout.Complete, paused), want{NeedsPerson, Stuck, "resume sync"}},
		"the same, with the rollout open":          {behind(rollout.Progressing, paused), want{NeedsPerson, Stuck, "resume sync"}},
		"its own halt comes first":                 {behind(rollout.Halted, paused), want{NeedsPerson, Halted, "resume prod"}},
	} {
		status := store.PolicyStatus{Valid: true, LiveRevision: 2, Mode: policy.Enforce, Rollout: store.Rollout{State: rollout.Complete, Scanned: true}}
		r := Rollout{Policy: Policy{ID: "prod", Status: status}}
		c.change(&r)
		c.want.check(t, name, OfRollout(r.WithAwaited()))
	}
}

func TestAfterSaves(t *testing.T) {
	edit, approval := Saves{Edits: []string{"prod"}}, Saves{Approvals: []string{"prod"}}
	for name, c := range map[string]struct {
		reason string
		saved  Saves
		want   want
	}{
		"nothing was saved":         {Halted, Saves{}, want{NeedsPerson, Halted, ""}},
		"an edit may match it":      {"NoMatchingPolicy", edit, want{Underway, EditPending, "prod"}},
		"no edit creates a cluster": {ClusterNotFound, edit, want{NeedsPerson, ClusterNotFound, ""}},
		"it has been approved":      {ApprovalNeeded, approval, want{Underway, ApprovalNeeded, "prod"}},
		"no approval ends a halt":   {Halted, approval, want{NeedsPerson, Halted, ""}},
	} {
		c.want.check(t, name, AfterSaves(needsPerson(c.reason, "", ""), c.saved))
	}
}
