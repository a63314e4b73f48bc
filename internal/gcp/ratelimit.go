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

// Resource Manager allows the calling project 600 lists a minute, whatever they are about. One process
// makes at most 150 in any minute, so that three instances and a command line fit together.
const (
	resourceListsPerSecond = 2
	resourceListBurst      = 30
)

// rateLimits bounds the rate of requests to each project, so that a backfill leaves quota for its owners.
type rateLimits struct {
	clock enroll.Clock
	// perSecond is zero for no limit.
	perSecond float64

	mu            sync.Mutex
	byProject     map[string]*rate.Limiter
	resourceLists *rate.Limiter
}

func newRateLimits(clock enroll.Clock, perSecond float64) *rateLimits {
	return &rateLimits{clock: clock, perSecond: perSecond, byProject: map[string]*rate.Limiter{}, resourceLists: rate.NewLimiter(resourceListsPerSecond, resourceListBurst)}
}

// wait returns when one more request may go to the project.
func (l *rateLimits) wait(ctx context.Context, project string) error {
	if l.perSecond == 0 {
		return nil
	}
	return l.waitFor(ctx, l.limiterOf(project), project, "ENROLLER_RATE_LIMIT")
}

// waitToListResources returns when one more list may go to Resource Manager.
func (l *rateLimits) waitToListResources(ctx context.Context) error {
	return l.waitFor(ctx, l.resourceLists, "", "the limit on Resource Manager's lists")
}

func (l *rateLimits) waitFor(ctx context.Context, limiter *rate.Limiter, project, limit string) error {
	reservation, now := l.reserve(limiter)
	delay := reservation.DelayFrom(now)
	if delay == 0 {
		return nil
	}
	if delay > maxRateLimitWait {
		reservation.CancelAt(now)
		return &enroll.Fault{Kind: enroll.Throttled, Project: project, Message: "held back by " + limit, RetryAfter: maxRateLimitWait}
	}
	if err := l.clock.Sleep(ctx, delay); err != nil {
		return noAnswer(err, project)
	}
	return nil
}

func (l *rateLimits) limiterOf(project string) *rate.Limiter {
	l.mu.Lock()
	defer l.mu.Unlock()
	limiter := l.byProject[project]
	if limiter == nil {
		burst := max(1, int(2*l.perSecond))
		limiter = rate.NewLimiter(rate.Limit(l.perSecond), burst)
		l.byProject[project] = limiter
	}
	return limiter
}

// reserve reads the clock under the lock, so that a limiter never sees time go backwards.
func (l *rateLimits) reserve(limiter *rate.Limiter) (*rate.Reservation, time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.clock.Now()
	return limiter.ReserveN(now, 1), now
}
