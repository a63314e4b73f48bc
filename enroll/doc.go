// Package enroll brings one cluster to what its policies want. A request only says which cluster to
// look at. Everything is read afresh, one pure function plans, and every write is read back.
//
// Google's APIs and the store reach it through small interfaces. Of this module it imports only
// policy, internal/feature, internal/location, internal/memberspec and internal/rollout.
//
// # Where things are
//
// Start with reconcile.go, which is a whole run on one screen.
//
//	reconcile.go   load, observe, plan, apply, read back, record
//	assess.go      observe and plan, without writing: all that a sweep or a dry run needs
//	observe.go     makes reads, and decides nothing
//	plan.go        the order in which things are planned, then one plan_*.go for each subject
//	plan_reads.go  which reads a plan needs
//	plan_gate.go   whether a step may be sent: it has a place in a rollout, or needs none
//	plan_report.go what the cluster tells the rollouts
//	health.go      what a feature's state says about our latest write
//	watch.go       what came of a write that was sent under a place
//	apply.go       sends steps and follows their operations
//	status.go      the record's state, from the plan, a dry run or a failure
//	schedule.go    when to look again
//	lease.go       one worker for each cluster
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
