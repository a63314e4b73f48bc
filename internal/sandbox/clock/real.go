package clock

import (
	"context"
	"sync"
	"time"
)

// Real follows the wall clock, a fixed number of times faster. Its tasks are
// ordinary goroutines.
type Real struct {
	start time.Time
	speed float64

	mu      sync.Mutex
	stopped chan struct{}
	tasks   sync.WaitGroup
}

// NewReal returns a clock that starts now and runs speed times faster than the
// wall clock. The speed must be positive.
func NewReal(speed float64) *Real {
	return &Real{start: time.Now(), speed: speed, stopped: make(chan struct{})}
}

func (c *Real) Now() time.Time {
	return c.start.Add(time.Duration(float64(time.Since(c.start)) * c.speed)).UTC()
}

// Go starts f as a task.
func (c *Real) Go(f func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.isStopped() {
		c.tasks.Go(f)
	}
}

// AfterFunc starts f as a task once d has passed.
func (c *Real) AfterFunc(d time.Duration, f func()) {
	time.AfterFunc(c.wall(d), func() { c.Go(f) })
}

// Sleep waits for d, or until the context ends or the clock is stopped.
func (c *Real) Sleep(ctx context.Context, d time.Duration) error {
	if c.isStopped() {
		return ErrStopped
	}
	timer := time.NewTimer(c.wall(d))
	defer timer.Stop()
	select {
	case <-timer.C:
		return ctx.Err()
	case <-ctx.Done():
		return ctx.Err()
	case <-c.stopped:
		return ErrStopped
	}
}

// Run waits for d, or until the clock is stopped.
func (c *Real) Run(d time.Duration) { _ = c.Sleep(context.Background(), d) }

// RunWhile waits until cond is false or the clock is stopped.
func (c *Real) RunWhile(cond func() bool) {
	for cond() && !c.isStopped() {
		time.Sleep(2 * time.Millisecond)
	}
}

// Stop wakes every sleeper with ErrStopped, waits for the running tasks, and
// starts no more.
func (c *Real) Stop() {
	c.mu.Lock()
	if !c.isStopped() {
		close(c.stopped)
	}
	c.mu.Unlock()
	c.tasks.Wait()
}

func (c *Real) isStopped() bool {
	select {
	case <-c.stopped:
		return true
	default:
		return false
	}
}

func (c *Real) wall(d time.Duration) time.Duration {
	return time.Duration(float64(d) / c.speed)
}
