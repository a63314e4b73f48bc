package smoke

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
)

const (
	pollEvery      = 5 * time.Second
	operationLimit = 20 * time.Minute
	// lateLimit is how long something that may come late is waited for, and stateLimit a feature's state.
	lateLimit  = 5 * time.Minute
	stateLimit = 15 * time.Minute
)

// start sends a step's request, and keeps its operation for the cleanup.
func (t *Test) start(ctx context.Context, step enroll.Step, requestID string) (enroll.Operation, error) {
	if err := ctx.Err(); err != nil {
		return enroll.Operation{}, err
	}
	// An interruption must not cut the request off, since the cleanup needs to know what it started.
	op, err := t.Cloud.Start(context.WithoutCancel(ctx), step, requestID)
	if err == nil {
		t.operations = append(t.operations, op)
	}
	return op, err
}

// finish returns an operation once it has ended, well or badly.
func (t *Test) finish(ctx context.Context, op enroll.Operation) (enroll.Operation, error) {
	_, ended, err := t.until(ctx, operationLimit, func() (bool, error) {
		if op.Done {
			return true, nil
		}
		latest, err := t.Cloud.Poll(ctx, op)
		if err != nil {
			return false, err
		}
		op = latest
		return op.Done, nil
	})
	if err == nil && !ended {
		err = fmt.Errorf("%s was not seen to end within %s", op.Name, operationLimit)
	}
	return op, err
}

// succeed waits for an operation, and returns its failure as an error.
func (t *Test) succeed(ctx context.Context, op enroll.Operation) error {
	op, err := t.finish(ctx, op)
	if err == nil && op.Failure != nil {
		return fmt.Errorf("the operation failed: %w", op.Failure)
	}
	return err
}

func (t *Test) write(ctx context.Context, step enroll.Step) error {
	op, err := t.start(ctx, step, uuid.NewString())
	if err != nil {
		return err
	}
	return t.succeed(ctx, op)
}

// until polls for up to limit, and returns how long it waited. A fault that may pass ends the wait only at the limit.
func (t *Test) until(ctx context.Context, limit time.Duration, done func() (bool, error)) (waited time.Duration, ok bool, err error) {
	began := t.Clock.Now()
	for {
		ok, err = done()
		failed := err != nil && !mayPass(err)
		if ok || failed || waited >= limit {
			return waited, ok && err == nil, err
		}
		if err := t.Clock.Sleep(ctx, pollEvery); err != nil {
			return waited, false, err
		}
		waited = t.Clock.Now().Sub(began).Round(time.Second)
	}
}

// sighting is a member's entry as a wait left it.
type sighting struct {
	enroll.MemberFeature
	waited time.Duration
	// found says that the entry is as it was wanted.
	found bool
}

// entryRead reads our member's entry for one feature.
type entryRead func(context.Context, *feature.Definition) (enroll.MemberFeature, error)

// entryTest says whether an entry is as it is wanted.
type entryTest func(*feature.Definition, enroll.MemberFeature) bool

func (t *Test) readV1(ctx context.Context, def *feature.Definition) (enroll.MemberFeature, error) {
	return t.Cloud.MemberFeatureV1(ctx, t.member, def.Name)
}

func (t *Test) readV2(ctx context.Context, def *feature.Definition) (enroll.MemberFeature, error) {
	entries, err := t.Cloud.MemberFeatures(ctx, t.member)
	return entries[def.Name], err
}

// await polls several features in one wait, each until its entry is as wanted.
func (t *Test) await(ctx context.Context, limit time.Duration, defs []*feature.Definition, read entryRead, wanted entryTest) (map[feature.Name]sighting, error) {
	seen := map[feature.Name]sighting{}
	began := t.Clock.Now()
	_, _, err := t.until(ctx, limit, func() (bool, error) {
		allFound := true
		for _, def := range defs {
			if seen[def.Name].found {
				continue
			}
			entry, err := read(ctx, def)
			if err != nil {
				return false, fmt.Errorf("read the member's %s entry: %w", def.Name, err)
			}
			seen[def.Name] = sighting{MemberFeature: entry, waited: t.Clock.Now().Sub(began).Round(time.Second), found: wanted(def, entry)}
			allFound = allFound && seen[def.Name].found
		}
		return allFound, nil
	})
	return seen, err
}

// awaitOne is await for one feature.
func (t *Test) awaitOne(ctx context.Context, def *feature.Definition, read entryRead, wanted entryTest) (sighting, error) {
	seen, err := t.await(ctx, lateLimit, []*feature.Definition{def}, read, wanted)
	return seen[def.Name], err
}

func hasSpec(_ *feature.Definition, entry enroll.MemberFeature) bool { return len(entry.Spec) > 0 }

func hasNoSpec(_ *feature.Definition, entry enroll.MemberFeature) bool { return len(entry.Spec) == 0 }

func isKind(err error, kind enroll.FaultKind) bool {
	fault, ok := errors.AsType[*enroll.Fault](err)
	return ok && fault.Kind == kind
}

func mayPass(err error) bool {
	fault, ok := errors.AsType[*enroll.Fault](err)
	return ok && fault.Passing()
}
