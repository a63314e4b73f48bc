// Package enroll brings one cluster to what its policies want. A request only says which cluster to
// look at. One pure function plans, every write is decided on fresh reads, and every write is read back.
//
// Google's APIs and the store reach it through small interfaces. Of this module it imports only
// policy, internal/feature, internal/label, internal/location, internal/memberspec, internal/rollout and internal/shell.
//
// # Where things are
//
// Start with reconcile.go, which is a whole run on one screen.
//
//	reconcile.go         load, observe, plan, apply, read back, record; run.go and finish.go have the parts
//	request.go           whether a request runs now, is queued or is dropped
//	assess.go            observe and plan, without writing: all that a sweep or a dry run needs
//	selection.go         which policies apply to the cluster
//	frozen.go            what an enforced policy still masks once it is a dry run
//	observe.go           makes reads, and decides nothing
//	plan.go              the order in which things are planned, then one plan_*.go for each subject
//	plan_reads.go        which reads a plan needs
//	plan_gate.go         whether a step may be sent: it has a place in a rollout, or needs none
//	plan_hold.go         what the wide holds leave of a plan
//	wide_hold.go         the wide holds themselves; wide_hold_fit.go says which a cluster is under
//	run_holds.go         reading the holds again before a write
//	plan_report.go       what the cluster tells the rollouts; plan_lacks.go has what it cannot ask for
//	plan_witness.go      proving a change again after its soak was cut short
//	plan_restore.go      the specs that a member had in health, and which writes only bring one back
//	plan_restpoint.go    the same for bindings, labels and containerdConfig, which have no health
//	plan_takeback.go     removing a feature that never became healthy, once the edit that added it is undone
//	reversal.go          which writes a halt takes back under onFailure: rollback
//	plan_reversal.go     how far each reversal has got; plan_spec_reversal.go and plan_label_reversal.go plan its write
//	plan_omission.go     what stays when the policies no longer say it
//	plan_conflict.go     a spec that is someone else's
//	plan_health.go       each feature's health, and when to read it again
//	plan_retirement.go   what Google is ending: never given to a cluster that cannot run it, and warned of
//	plan_unnamed.go      a fleet default that no policy names, when it blocks the cluster
//	plan_optout.go       a feature that the policies leave unmanaged
//	plan_handover.go     a cluster that they hand over; handover.go is how that is remembered for good
//	plan_lightweight.go  a member that cannot have features
//	plan_uninstall.go    taking a feature off a member, and waiting until it is gone
//	plan_leave.go        taking a cluster out of its fleet
//	plan_shutdown.go     a project that is shut down
//	plan_labels.go       the membership's labels; label_owners.go says which are ours
//	plan_exclusion.go    the cluster's own maintenance exclusions
//	containerd_owners.go which containerd settings are ours
//	health.go            what a feature's state says about our latest write
//	watch.go             what came of a write that was sent under a place
//	apply.go             sends steps and follows their operations
//	polling.go           a run that only polls, while the cluster waits for nothing but operations
//	follow_up.go         a look that only follows the cluster up, and when its plan may stand
//	recall.go            what the record keeps of an observation for such looks
//	slow_operations.go   which operations a run leaves to the tick at once
//	shared_request.go    a write that waits to share its request with other members
//	retries.go           keeps a write that is refused again and again out of the history
//	repeats.go           the limit on making the same write again
//	own_operations.go    tells the audit entries of our own writes from other people's
//	explain.go           turns Google's errors into reasons and fixes
//	lasting.go           when an error has lasted long enough to need a person
//	status.go            the record's state, from the plan, a dry run or a failure
//	record_health.go     the record's overall health, and its fix
//	inventory.go         what runs on the cluster, whoever installed it
//	ending.go            the record and the history entry that a run ends with
//	entry.go             what a history entry holds, and when one is worth writing
//	provenance.go        which revisions and which approval are behind a write
//	schedule.go          when to look again
//	lease.go             one worker for each cluster
//
// # Three ways back
//
// None needs a place in a rollout. Each is a permission in plan_gate.go.
//
//	restoring     the policies are unchanged, and the cluster has lost what it had
//	rolling back  the policies were edited back to what the cluster had
//	reversing     the policies still want a change, but it has halted under onFailure: rollback
//
// What users read calls a reversed cluster restored, and so does internal/rollout: a rollout.Restoration
// is how far a reversal has got. A project that awaits its restore, in plan_shutdown.go, is none of these.
//
// # To add something
//
//	a kind of step    a row in action.go, the plan_*.go that proposes it, and its request in internal/gcp;
//	                  for rollouts, its changes in plan_changes.go and its evidence in plan_watch.go
//	a reason          a row in reason.go, the plan_*.go that reports it, and a row in docs/records.md
//	a phase of a write, or a change between phases: attempt.go
//	something that a record remembers between runs: ledger.go
//	a rule for when a member's spec is written: internal/memberspec
//
// Names that are marked as plumbing are exported only because other packages of this module need them.
package enroll
