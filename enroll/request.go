package enroll

import (
	"cmp"
	"time"
)

// Request asks for one cluster to be looked at. It carries no settings.
type Request struct {
	Target Target
	// Trigger says what caused the request, for the history. It is empty for the tick.
	Trigger string
	Creator string
	// Retrigger is the id of the person's message behind the request. It clears waits after failures, once.
	Retrigger string
	DryRun    bool
	// IfDue drops the request unless the record's nextAttemptAt has come.
	IfDue bool
}

// handling says what becomes of a request.
type handling int

const (
	runNow      handling = iota
	notDue               // the tick sent it, and another run has seen to the cluster since
	queueIt              // another worker has the cluster, or Google has asked us to wait
	newerRecord          // a later release wrote the record, so this one must not
)

func (req Request) handling(record Record, l ledger, now time.Time) handling {
	due := !record.NextAttemptAt.IsZero() && !record.NextAttemptAt.After(now)
	leased := record.Lease != nil && record.Lease.Until.After(now)
	toldToWait := record.State == Retrying && record.NextAttemptAt.After(now) && l.NotBefore.After(now)
	switch {
	case record.SchemaVersion > SchemaVersion:
		return newerRecord
	case req.IfDue && !due:
		return notDue
	case leased || toldToWait:
		return queueIt
	default:
		return runNow
	}
}

// queuedOn returns a record's queued triggers with this request among them.
func (req Request) queuedOn(record Record) Queued {
	var q Queued
	if record.Queued != nil {
		q = *record.Queued
	}
	if req.DryRun {
		q.DryRun = true
	} else {
		q.Trigger = cmp.Or(q.Trigger, req.Trigger, "tick")
		q.Retrigger = cmp.Or(req.Retrigger, q.Retrigger)
	}
	q.Creator = cmp.Or(q.Creator, req.Creator)
	q.DueAt = record.NextAttemptAt
	return q
}

// withQueued returns the one request that stands for this one and for those queued on the record.
func (req Request) withQueued(record Record) Request {
	q := record.Queued
	if q == nil {
		return req
	}
	// A dry run holds back writes only if nothing else is asked for or left unfinished.
	onlyDryRunsQueued := q.Trigger == "" // queuedOn names a trigger for anything else, even the tick
	fromTick := req.Trigger == ""
	asksForNoWrite := req.DryRun || fromTick
	req.DryRun = onlyDryRunsQueued && asksForNoWrite && record.Lease == nil
	req.Trigger = cmp.Or(req.Trigger, q.Trigger, "re-trigger")
	req.Retrigger = cmp.Or(req.Retrigger, q.Retrigger)
	req.Creator = cmp.Or(req.Creator, q.Creator)
	return req
}
