package gcp

import (
	"context"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/fleet-enroller/enroller/enroll"
)

// longestQueue is the most that one call waits for its turn. Beyond it, the cluster is tried later.
const longestQueue = 20 * time.Second

// limits bounds the rate of requests to each project, so that a backfill leaves quota for its owners.
type limits struct {
	clock enroll.Clock
	rate  float64

	mu      sync.Mutex
	buckets map[string]*rate.Limiter
}

func newLimits(clock enroll.Clock, perSecond float64) *limits {
	return &limits{clock: clock, rate: perSecond, buckets: map[string]*rate.Limiter{}}
}

func (l *limits) wait(ctx context.Context, project string) error {
	if l.rate == 0 {
		return nil
	}
	l.mu.Lock()
	bucket := l.buckets[project]
	if bucket == nil {
		bucket = rate.NewLimiter(rate.Limit(l.rate), max(1, int(2*l.rate)))
		l.buckets[project] = bucket
	}
	now := l.clock.Now()
	turn := bucket.ReserveN(now, 1)
	l.mu.Unlock()

	switch delay := turn.DelayFrom(now); {
	case delay > longestQueue:
		turn.CancelAt(now)
		return &enroll.Fault{Kind: enroll.Throttled, Project: project, Message: "held back by ENROLLER_RATE_LIMIT", RetryAfter: longestQueue}
	case delay > 0:
		return l.clock.Sleep(ctx, delay)
	}
	return nil
}
