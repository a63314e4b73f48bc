package gcp

import (
	"context"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/fleet-enroller/enroller/enroll"
)

// maxRateLimitWait is the longest that a request waits for the rate limit. If it would have to wait
// longer it fails as throttled, and the cluster is tried later.
const maxRateLimitWait = 20 * time.Second

// rateLimits bounds the rate of requests to each project, so that a backfill leaves quota for its owners.
type rateLimits struct {
	clock enroll.Clock
	// perSecond is zero for no limit.
	perSecond float64

	mu        sync.Mutex
	byProject map[string]*rate.Limiter
}

func newRateLimits(clock enroll.Clock, perSecond float64) *rateLimits {
	return &rateLimits{clock: clock, perSecond: perSecond, byProject: map[string]*rate.Limiter{}}
}

// wait returns when one more request may go to the project.
func (l *rateLimits) wait(ctx context.Context, project string) error {
	if l.perSecond == 0 {
		return nil
	}
	reservation, now := l.reserve(project)
	switch delay := reservation.DelayFrom(now); {
	case delay > maxRateLimitWait:
		reservation.CancelAt(now)
		return &enroll.Fault{Kind: enroll.Throttled, Project: project, Message: "held back by ENROLLER_RATE_LIMIT", RetryAfter: maxRateLimitWait}
	case delay > 0:
		return l.clock.Sleep(ctx, delay)
	}
	return nil
}

// reserve reads the clock under the lock, so that a limiter never sees time go backwards.
func (l *rateLimits) reserve(project string) (*rate.Reservation, time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	limiter := l.byProject[project]
	if limiter == nil {
		burst := max(1, int(2*l.perSecond))
		limiter = rate.NewLimiter(rate.Limit(l.perSecond), burst)
		l.byProject[project] = limiter
	}
	now := l.clock.Now()
	return limiter.ReserveN(now, 1), now
}
