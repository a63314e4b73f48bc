package gcp

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
)

const (
	// longestTurn ends a turn whose operation nobody is polling any more.
	longestTurn     = 5 * time.Second
	longestTurnWait = 12 * time.Second
)

// turns has one instance's v1 writes to a feature go one after another. Hub runs one at a time and
// refuses the rest, so in a backfill most would otherwise be refused many times.
type turns struct {
	clock enroll.Clock

	mu    sync.Mutex
	taken map[string]turn // by feature
}

type turn struct {
	operation string
	until     time.Time
}

// take waits for the feature's turn, sends the write, and keeps the turn until its operation ends.
func (t *turns) take(ctx context.Context, feature string, send func() (enroll.Operation, error)) (op enroll.Operation, err error) {
	for giveUp := t.clock.Now().Add(longestTurnWait); !t.claim(feature); {
		if t.clock.Now().After(giveUp) {
			return op, &enroll.Fault{Kind: enroll.Busy, Message: "other members are being synced, and Hub takes one at a time"}
		}
		if err := t.clock.Sleep(ctx, 200*time.Millisecond); err != nil {
			return op, err
		}
	}
	op, err = send()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.taken[feature] = (turn{op.Name, t.clock.Now().Add(longestTurn)}); err != nil || op.Done {
		delete(t.taken, feature)
	}
	return op, err
}

func (t *turns) claim(feature string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := t.clock.Now()
	if now.Before(t.taken[feature].until) {
		return false
	}
	t.taken[feature] = turn{until: now.Add(longestTurn)}
	return true
}

func (t *turns) end(operation string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.DeleteFunc(t.taken, func(_ string, held turn) bool { return held.operation == operation })
}
