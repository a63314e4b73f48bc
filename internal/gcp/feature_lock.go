package gcp

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
)

const (
	// featureLockTTL frees a lock whose operation nobody is polling any more.
	featureLockTTL     = 5 * time.Second
	maxFeatureLockWait = 12 * time.Second
	featureLockRetry   = 200 * time.Millisecond
)

// featureLocks makes one instance's v1 writes to a feature go one after another. Hub runs one at a
// time and refuses the rest, so in a backfill most would otherwise be refused many times.
type featureLocks struct {
	clock enroll.Clock

	mu   sync.Mutex
	held map[string]featureLock // by the feature's resource name
}

type featureLock struct {
	// operation is empty until the write has been sent.
	operation string
	expiresAt time.Time
}

func newFeatureLocks(clock enroll.Clock) *featureLocks {
	return &featureLocks{clock: clock, held: map[string]featureLock{}}
}

// sendLocked waits for the feature's lock, sends the write, and keeps the lock until its operation ends.
func (l *featureLocks) sendLocked(ctx context.Context, feature string, send func() (enroll.Operation, error)) (enroll.Operation, error) {
	if err := l.lock(ctx, feature); err != nil {
		return enroll.Operation{}, err
	}
	op, err := send()

	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil || op.Done {
		delete(l.held, feature)
	} else {
		l.held[feature] = featureLock{operation: op.Name, expiresAt: l.clock.Now().Add(featureLockTTL)}
	}
	return op, err
}

func (l *featureLocks) lock(ctx context.Context, feature string) error {
	giveUpAt := l.clock.Now().Add(maxFeatureLockWait)
	for {
		locked := l.tryLock(feature)
		if locked {
			return nil
		}
		if l.clock.Now().After(giveUpAt) {
			return &enroll.Fault{Kind: enroll.Busy, Message: "other members are being synced, and Hub takes one at a time"}
		}
		if err := l.clock.Sleep(ctx, featureLockRetry); err != nil {
			return err
		}
	}
}

func (l *featureLocks) tryLock(feature string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.clock.Now()
	if now.Before(l.held[feature].expiresAt) {
		return false
	}
	l.held[feature] = featureLock{expiresAt: now.Add(featureLockTTL)}
	return true
}

// unlockFor frees the lock, if any, that is held for an operation that has ended.
func (l *featureLocks) unlockFor(operation string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.held, func(_ string, lock featureLock) bool { return lock.operation == operation })
}
