package sweep

import (
	"errors"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/store"
)

var (
	noon      = time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)
	errDenied = &enroll.Fault{Kind: enroll.Denied}
	errBusy   = &enroll.Fault{Kind: enroll.Busy}
)

func TestSendsMessage(t *testing.T) {
	sweep := store.Task{Kind: store.Sweep}
	retrigger := store.Task{Kind: store.Retrigger}
	retriggerPolicy := store.Task{Kind: store.Retrigger, Policy: "prod"}
	policyChange := store.Task{Kind: store.PolicyChange, Policy: "prod"}
	fleetChange := store.Task{Kind: store.FleetChange}
	removed := enroll.Record{State: enroll.Removed}
	member := &enroll.MembershipStatus{}
	needsWork := func(record enroll.Record) clusterFacts { return clusterFacts{record: record, needsWork: true} }

	for name, tc := range map[string]struct {
		task    store.Task
		cluster clusterFacts
		want    bool
	}{
		"sweep: nothing to do":              {task: sweep},
		"sweep: work":                       {task: sweep, cluster: needsWork(enroll.Record{}), want: true},
		"sweep: the tick comes sooner":      {task: sweep, cluster: needsWork(enroll.Record{NextAttemptAt: noon.Add(Interval - time.Second)})},
		"sweep: the next attempt is remote": {task: sweep, cluster: needsWork(enroll.Record{NextAttemptAt: noon.Add(Interval)}), want: true},

		"re-trigger: nothing to do":          {task: retrigger, want: true},
		"re-trigger: newly gone":             {task: retrigger, cluster: clusterFacts{gone: true}, want: true},
		"re-trigger: removed and gone":       {task: retrigger, cluster: clusterFacts{record: removed, gone: true}},
		"re-trigger: removed and unreadable": {task: retrigger, cluster: clusterFacts{record: removed, unreadable: true}},
		"re-trigger: removed, but back":      {task: retrigger, cluster: clusterFacts{record: removed}, want: true},
		"re-trigger: the policy's cluster":   {task: retriggerPolicy, cluster: clusterFacts{concerned: true}, want: true},
		"re-trigger: another's cluster":      {task: retriggerPolicy, cluster: needsWork(enroll.Record{})},

		"policy: nothing to do":               {task: policyChange, cluster: clusterFacts{concerned: true}},
		"policy: work":                        {task: policyChange, cluster: clusterFacts{concerned: true, needsWork: true}, want: true},
		"policy: unreadable":                  {task: policyChange, cluster: clusterFacts{concerned: true, unreadable: true}, want: true},
		"policy: removed and unreadable":      {task: policyChange, cluster: clusterFacts{record: removed, concerned: true, unreadable: true}},
		"policy: another's cluster":           {task: policyChange, cluster: needsWork(enroll.Record{})},
		"policy: waits for an invalid policy": {task: policyChange, cluster: needsWork(enroll.Record{Reason: enroll.PolicyInvalid}), want: true},
		"policy: waits for a rollout":         {task: policyChange, cluster: needsWork(enroll.Record{Reason: enroll.RolloutPending}), want: true},
		"policy: has a dry run's plan":        {task: policyChange, cluster: needsWork(enroll.Record{Plan: []enroll.Step{{}}}), want: true},
		"policy: has a warning":               {task: policyChange, cluster: needsWork(enroll.Record{Warnings: []string{"w"}}), want: true},

		"fleet: nothing to do":       {task: fleetChange, cluster: clusterFacts{record: enroll.Record{Membership: member}}},
		"fleet: work":                {task: fleetChange, cluster: needsWork(enroll.Record{Membership: member}), want: true},
		"fleet: not a member":        {task: fleetChange, cluster: needsWork(enroll.Record{})},
		"fleet: a run has the lease": {task: fleetChange, cluster: needsWork(enroll.Record{Membership: member, Lease: &enroll.Lease{}})},
		"fleet: a write in flight":   {task: fleetChange, cluster: needsWork(enroll.Record{Membership: member, Reason: enroll.OperationPending})},
	} {
		if got := sendsMessage(tc.task, tc.cluster, noon); got != tc.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestShouldRecordError(t *testing.T) {
	in := func(state enroll.State) enroll.Record { return enroll.Record{Cluster: "web", State: state} }
	for name, tc := range map[string]struct {
		last enroll.Record
		err  error
		want bool
	}{
		"no record yet":             {err: errBusy, want: true},
		"a passing fault":           {last: in(enroll.Enrolled), err: errBusy},
		"a lasting fault":           {last: in(enroll.Enrolled), err: errDenied, want: true},
		"an error that is no fault": {last: in(enroll.Enrolled), err: errors.New("panic"), want: true},
		"already blocked":           {last: in(enroll.Blocked), err: errDenied},
		"removed":                   {last: in(enroll.Removed), err: errDenied},
	} {
		if got := shouldRecordError(tc.last, tc.err); got != tc.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
