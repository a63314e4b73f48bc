package sweep

import (
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/store"
)

// clusterFacts is what decides whether a task sends a message for a cluster.
type clusterFacts struct {
	record enroll.Record
	// unreadable says that the cluster could not be assessed, and gone that it is confirmed not to exist.
	unreadable, gone bool
	// concerned says that the task's policy matches the cluster, or used to.
	concerned bool
	// needsWork says that a run would write something, to Google or to the record.
	needsWork bool
}

func (s *taskRun) factsOf(f Finding) clusterFacts {
	return clusterFacts{
		record:     f.Input.Last,
		unreadable: f.Err != nil,
		gone:       f.Err == nil && f.Gone(),
		concerned:  s.task.Policy != "" && s.concerns(f),
		needsWork:  s.scan.NeedsWork(f),
	}
}

func (s *taskRun) concerns(f Finding) bool { return Concerns(f, s.task.Policy, s.scan.texts) }

// sendsMessage reports whether a task sends a message for a cluster, which starts a run for it.
func sendsMessage(task store.Task, c clusterFacts, now time.Time) bool {
	record := c.record
	switch task.Kind {
	case store.Retrigger:
		askedFor := task.Policy == "" || c.concerned
		return askedFor && !c.staysRemoved()
	case store.PolicyChange:
		affected := c.concerned || mayDependOnUnlistedPolicy(record)
		worthARun := c.needsWork || c.unreadable
		return affected && worthARun && !c.staysRemoved()
	case store.FleetChange:
		// A run that is underway reads the defaults for itself.
		running := record.Lease != nil || record.Reason == enroll.OperationPending
		return c.needsWork && record.Membership != nil && !running
	default:
		// The tick picks up a cluster that has a next attempt, and a sweep must not cut its backoff short.
		dueBeforeNextSweep := !record.NextAttemptAt.IsZero() && record.NextAttemptAt.Before(now.Add(Interval))
		return c.needsWork && !dueBeforeNextSweep
	}
}

// staysRemoved reports whether the cluster is recorded as removed, and nothing shows that it is back.
func (c clusterFacts) staysRemoved() bool {
	seen := !c.unreadable && !c.gone
	return c.record.State == enroll.Removed && !seen
}

// mayDependOnUnlistedPolicy reports whether a record holds something that a policy outside its own
// list can have caused: a wait for that policy, the plan of a dry run, or a warning.
func mayDependOnUnlistedPolicy(record enroll.Record) bool {
	waits := record.Reason == enroll.PolicyInvalid || record.Reason == enroll.RolloutPending
	return waits || len(record.Plan) > 0 || len(record.Warnings) > 0
}

// requestFor returns the message that a task sends for a cluster.
func requestFor(task store.Task, target enroll.Target) enroll.Request {
	switch task.Kind {
	case store.Retrigger:
		return enroll.Request{Target: target, Trigger: "re-trigger", Retrigger: task.MessageID, DryRun: task.DryRun}
	case store.PolicyChange:
		return enroll.Request{Target: target, Trigger: "policy " + task.Policy}
	case store.FleetChange:
		return enroll.Request{Target: target, Trigger: "fleet default changed"}
	default:
		return enroll.Request{Target: target, Trigger: "sweep"}
	}
}
