package enroll

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// conclude returns the record that the run ends with, and the history entry if anything changed.
func (r *run) conclude(trouble *problem) (Record, *Entry) {
	now := r.Clock.Now()
	record, problems, lookAt := r.outcome(trouble)
	record.SchemaVersion, record.Cluster, record.Project = SchemaVersion, r.req.Target.String(), r.req.Target.Project()
	record.Lease, record.Queued, record.UpdatedAt = nil, nil, now
	record.Creator = cmp.Or(record.Creator, r.req.Creator)
	if record.State != r.first.State || record.StateSince.IsZero() {
		record.StateSince = now
	}
	switch record.Attempts = r.first.Attempts + 1; {
	case len(problems) == 0:
		record.Attempts = 0
	case record.State != r.first.State:
		record.Attempts = 1
	}
	record.NextAttemptAt = r.nextAttempt(record, problems, lookAt)
	due := r.first.NextAttemptAt
	// A dry run leaves the schedule alone. Nor does a repeated trigger that found nothing new move it.
	if idle := r.holder == "" && !record.Differs(r.first) && due.After(now) && !record.NextAttemptAt.IsZero(); idle || r.req.DryRun && !due.IsZero() {
		record.NextAttemptAt, record.Attempts = due, r.first.Attempts
	}

	mem := recall(record.Memory)
	if len(mem.Journal) == 0 && record.verdict() == r.first.verdict() {
		return record, nil
	}
	record.Sequence++
	entry := &Entry{
		Sequence: record.Sequence, At: now, Trigger: cmp.Or(r.req.Trigger, "tick"), Creator: record.Creator, ClusterID: record.ClusterID,
		Before: r.first.State, State: record.State, Reason: record.Reason, Message: record.Message,
		Revisions: record.Revisions, Writes: mem.Journal,
	}
	entry.Health = map[feature.Name]feature.Health{}
	for name, f := range record.Features {
		if f.Health != "" {
			entry.Health[name] = f.Health
		}
	}
	mem.Journal = nil
	record.Memory = mem.encode()
	return record, entry
}

// outcome returns the record, what is still wrong, and when to look again in any case.
func (r *run) outcome(trouble *problem) (Record, []*problem, time.Time) {
	if trouble != nil {
		record := r.a.Input.Last
		// The memory may be a new cluster's while the rest is still its predecessor's.
		if id := recall(record.Memory).ClusterID; id != "" && id != record.ClusterID {
			record = Record{ClusterID: id, Memory: record.Memory, Sequence: record.Sequence}
		}
		problems := []*problem{trouble}
		record.take(problems)
		return record, problems, time.Time{}
	}
	record, result := r.Record(r.a, r.req.DryRun), r.a.Result
	problems := result.problems
	switch {
	case (r.req.DryRun || r.ReadOnly) && len(result.Steps) > 0:
		problems = nil
	case r.a.Trial != nil && !r.a.Input.managed() && record.State == Waiting:
		problems = slices.Concat(problems, r.a.Trial.problems)
	}
	return record, problems, result.lookAt
}

// LogUnhealthy feeds the alert on features that are past the deadline for becoming healthy.
func LogUnhealthy(ctx context.Context, log *slog.Logger, record Record) {
	for _, def := range feature.All {
		if f := record.Features[def.Name]; f.HealthOverdue && f.Health != feature.Warning && record.State != Removed {
			log.WarnContext(ctx, "feature is not healthy", "event", "unhealthy", "cluster", record.Cluster, "feature", def.Name, "health", f.Health, "error", f.HealthMessage)
		}
	}
}
