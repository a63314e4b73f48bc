package clock

import (
	"context"
	"errors"
	"time"
)

// WithTimeout is context.WithTimeout on simulated time. The context has no Deadline, since a
// library would compare that with the wall clock.
func (c *Simulated) WithTimeout(parent context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.schedule(d, turn{expire: func() { cancel(context.DeadlineExceeded) }})
	endsAt := c.now.Add(c.untilTimeout(parent, d))
	return timeoutContext{Context: ctx, endsAt: endsAt}, func() { cancel(nil) }
}

// untilTimeout returns d, or the time that ctx has left if that is less. The lock is held.
func (c *Simulated) untilTimeout(ctx context.Context, d time.Duration) time.Duration {
	endsAt, limited := ctx.Value(endsAtKey{}).(time.Time)
	detached := ctx.Done() == nil
	if !limited || detached || !endsAt.After(c.now) {
		return d
	}
	return min(d, endsAt.Sub(c.now))
}

type endsAtKey struct{}

type timeoutContext struct {
	context.Context
	endsAt time.Time
}

func (t timeoutContext) Err() error {
	if errors.Is(context.Cause(t.Context), context.DeadlineExceeded) {
		return context.DeadlineExceeded
	}
	return t.Context.Err()
}

func (t timeoutContext) Value(key any) any {
	if key == (endsAtKey{}) {
		return t.endsAt
	}
	return t.Context.Value(key)
}

// WithTimeout is context.WithTimeout. A faster clock does not shorten it, since the work is no faster.
func (c *Real) WithTimeout(parent context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeout(parent, max(d, c.wall(d)))
}
