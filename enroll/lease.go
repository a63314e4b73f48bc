package enroll

import (
	"context"
	"errors"
	"time"
)

const (
	// Deadline is how long a request to the function may take.
	Deadline = 2 * time.Minute
	// leaseTime outlasts Deadline, so a lease that has run out has no live holder.
	leaseTime = Deadline + time.Minute
	// mostSaves bounds the tries to save a record on which other triggers keep being queued.
	mostSaves = 6
)

var errLeaseLost = errors.New("another worker has the cluster")

// recordFile is one run's hold on one record. Every save is conditional on the version last seen.
// That is the fence: once another worker has taken over, nothing from this one is stored, and so
// nothing more is sent.
type recordFile struct {
	store Store
	clock Clock
	id    string
	// stored is the record as the store last had it.
	stored Stored
	// holder is this run's name on the lease. It is empty until the run takes the lease, which it
	// does only before its first write to Google.
	holder string
}

func (f *recordFile) load(ctx context.Context) (err error) {
	f.stored, err = f.store.Load(ctx, f.id)
	return err
}

func (f *recordFile) exists() bool { return !f.stored.Version.IsZero() }

func (f *recordFile) leased() bool { return f.holder != "" }

// queue leaves a request for the lease's holder, who runs again when done, or for the attempt that is scheduled.
func (f *recordFile) queue(ctx context.Context, req Request) error {
	record := f.stored.Record
	queued := req.queuedOn(record)
	if record.Queued != nil && *record.Queued == queued {
		return nil
	}
	record.Queued = &queued
	_, err := f.store.Save(ctx, f.id, f.stored, record, nil)
	return err
}

// saveWithLease writes the record, and takes or renews the lease. Should the worker die, the tick
// finds the cluster due when the lease runs out.
func (f *recordFile) saveWithLease(ctx context.Context, record Record, newHolder func() string) error {
	holder := f.holder
	if holder == "" {
		holder = newHolder()
	}
	now := f.clock.Now()
	record.Lease = &Lease{Holder: holder, Until: now.Add(leaseTime)}
	record.NextAttemptAt = record.Lease.Until
	record.UpdatedAt = now
	if record.StateSince.IsZero() {
		record.StateSince = now
	}
	if err := f.save(ctx, record, nil); err != nil {
		return err
	}
	f.holder = holder
	return nil
}

// leaseOutlastsCall reports whether there is time for one more call to Google before the lease runs out.
func (f *recordFile) leaseOutlastsCall() bool {
	return f.clock.Now().Add(time.Minute).Before(f.stored.Record.Lease.Until)
}

// save writes the record. Without the lease, any change since it was loaded is ErrChanged. With the
// lease, others may only have queued triggers, and those are kept.
func (f *recordFile) save(ctx context.Context, record Record, entry *Entry) error {
	for range mostSaves {
		saved, err := f.store.Save(ctx, f.id, f.stored, f.withQueuedTriggers(record), entry)
		if err == nil {
			f.stored = saved
			return nil
		}
		if !errors.Is(err, ErrChanged) || !f.leased() {
			return err
		}
		if err := f.load(ctx); err != nil {
			return err
		}
		if lease := f.stored.Record.Lease; lease == nil || lease.Holder != f.holder {
			return errLeaseLost
		}
	}
	return ErrChanged
}

// withQueuedTriggers carries over the triggers that arrived under our lease. When the lease is being
// given up, they make the cluster due at once.
func (f *recordFile) withQueuedTriggers(record Record) Record {
	if !f.leased() || f.stored.Record.Queued == nil {
		return record
	}
	queued := *f.stored.Record.Queued
	if record.Lease == nil {
		queued.DueAt = record.NextAttemptAt
		record.NextAttemptAt = f.clock.Now()
	}
	record.Queued = &queued
	return record
}
