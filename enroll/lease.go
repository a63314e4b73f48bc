package enroll

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"
)

// Stored is a record with the version under which it was read.
type Stored struct {
	Record Record
	// Version is zero when there is no record yet.
	Version time.Time
	// Unknown is the store's own: it carries fields that this release does not know through an update.
	Unknown any
}

// Store keeps records.
type Store interface {
	Load(ctx context.Context, id string) (Stored, error)
	Hold(ctx context.Context, id string) (Hold, error)
	// Save replaces the record, and appends entry if it is not nil, as one write. It returns
	// ErrChanged if the record is no longer at old's version.
	Save(ctx context.Context, id string, old Stored, record Record, entry *Entry) (Stored, error)
}

// ErrChanged says that someone else wrote a document since it was read.
var ErrChanged = errors.New("changed since it was read")

var errLeaseLost = errors.New("another worker has the cluster")

const (
	// Deadline is how long a request to the function may take.
	Deadline = 2 * time.Minute
	// leaseTime outlasts Deadline, so a lease that has run out has no live holder.
	leaseTime = Deadline + time.Minute
	// saveTime is kept back from Deadline for writing the record.
	saveTime = 15 * time.Second
)

// open reads the record, and says whether this run should go on. The lease is taken only before the
// first write to Google, on the version read here, so nobody can have acted on the cluster in between.
func (r *run) open(ctx context.Context) (goesOn bool, err error) {
	if r.stored, err = r.Store.Load(ctx, r.req.Target.RecordID()); err != nil {
		return false, err
	}
	record, now := r.stored.Record, r.Clock.Now()
	switch {
	case record.SchemaVersion > SchemaVersion:
		r.log.WarnContext(ctx, "left alone: the record is from a newer release", "schemaVersion", record.SchemaVersion)
		return false, nil
	case r.req.IfDue && (record.NextAttemptAt.IsZero() || record.NextAttemptAt.After(now)):
		return false, nil
	case record.Lease != nil && record.Lease.Until.After(now),
		record.State == Retrying && record.NextAttemptAt.After(now) && recall(record.Memory).NotBefore.After(now):
		return false, r.queue(ctx)
	}
	if q := record.Queued; q != nil {
		// A dry run holds back writes only if nothing else is asked for or left unfinished.
		r.req.DryRun = q.Trigger == "" && record.Lease == nil && (r.req.DryRun || r.req.Trigger == "")
		r.req.Trigger = cmp.Or(r.req.Trigger, q.Trigger, "re-trigger")
		r.req.Retrigger, r.req.Creator = cmp.Or(r.req.Retrigger, q.Retrigger), cmp.Or(r.req.Creator, q.Creator)
	}
	r.first = record
	if r.req.DryRun && record.Queued != nil {
		r.first.NextAttemptAt = record.Queued.DueAt
	}
	record.Lease, record.Queued = nil, nil
	r.a = &Assessment{Input: Input{Target: r.req.Target, Fleets: r.Fleets, Last: record, Now: now}}
	r.a.Input.Hold, err = r.Store.Hold(ctx, r.req.Target.RecordID())
	return err == nil, err
}

// queue leaves the request for the lease's holder, who runs again when done, or for the attempt that is scheduled.
func (r *run) queue(ctx context.Context) error {
	record := r.stored.Record
	var q Queued
	if record.Queued != nil {
		q = *record.Queued
	}
	if r.req.DryRun {
		q.DryRun = true
	} else {
		q.Trigger, q.Retrigger = cmp.Or(q.Trigger, r.req.Trigger, "tick"), cmp.Or(r.req.Retrigger, q.Retrigger)
	}
	q.Creator, q.DueAt = cmp.Or(q.Creator, r.req.Creator), record.NextAttemptAt
	if record.Queued != nil && q == *record.Queued {
		return nil
	}
	record.Queued = &q
	_, err := r.Store.Save(ctx, r.req.Target.RecordID(), r.stored, record, nil)
	return err
}

// leaseHolds reports whether there is time for one more call to Google before the lease runs out.
func (r *run) leaseHolds() bool {
	return r.Clock.Now().Add(time.Minute).Before(r.stored.Record.Lease.Until)
}

// save writes the record and takes or renews the lease. Should the worker die, the tick finds the
// cluster due when the lease runs out.
func (r *run) save(ctx context.Context, record Record) error {
	holder := r.holder
	if holder == "" {
		holder = r.Random.UUID()
	}
	now := r.Clock.Now()
	record.Lease = &Lease{Holder: holder, Until: now.Add(leaseTime)}
	record.NextAttemptAt, record.UpdatedAt = record.Lease.Until, now
	if record.StateSince.IsZero() {
		record.StateSince = now
	}
	record.Creator = cmp.Or(record.Creator, r.req.Creator)
	err := r.commit(ctx, record, nil)
	if err == nil {
		r.holder = holder
	}
	return err
}

// commit writes the record on the version last seen. That is the fence: after another worker has
// taken over, nothing from this one is stored, and so nothing more is sent.
func (r *run) commit(ctx context.Context, record Record, entry *Entry) error {
	id, due := r.req.Target.RecordID(), record.NextAttemptAt
	for range mostRuns {
		if r.holder != "" {
			record.Queued = r.stored.Record.Queued
		}
		if record.Lease == nil && record.Queued != nil {
			queued := *record.Queued
			queued.DueAt = due
			record.Queued, record.NextAttemptAt = &queued, r.Clock.Now()
		}
		saved, err := r.Store.Save(ctx, id, r.stored, record, entry)
		if err == nil {
			r.stored = saved
		}
		if !errors.Is(err, ErrChanged) || r.holder == "" {
			return err
		}
		if r.stored, err = r.Store.Load(ctx, id); err != nil {
			return err
		}
		if lease := r.stored.Record.Lease; lease == nil || lease.Holder != r.holder {
			return errLeaseLost
		}
	}
	return ErrChanged
}

// finish records the outcome and gives up the lease. It reports whether a trigger arrived meanwhile.
func (r *run) finish(ctx context.Context, trouble *problem) (again bool, err error) {
	if trouble == nil && r.a.Gone() && r.stored.Version.IsZero() {
		return false, ErrNoSuchCluster
	}
	record, entry := r.conclude(trouble)
	if r.holder == "" && r.first.Lease == nil && r.first.Queued == nil && entry == nil &&
		!record.Differs(r.first) && record.NextAttemptAt.Equal(r.first.NextAttemptAt) {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTime)
	defer cancel()
	if err := r.commit(ctx, record, entry); err != nil {
		return false, err
	}
	level := slog.LevelInfo
	if record.State == Blocked || record.State == Retrying {
		level = slog.LevelWarn
	}
	r.log.Log(ctx, level, record.Message, "event", "record", "state", record.State, "reason", record.Reason, "trigger", r.req.Trigger)
	LogUnhealthy(ctx, r.Log, record)
	return r.stored.Record.Queued != nil, nil
}
