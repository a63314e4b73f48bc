// Package clock gives the sandbox its time: simulated and repeatable, or real
// and optionally sped up. It imports only the standard library.
package clock

import (
	"container/heap"
	"context"
	"errors"
	"sync"
	"time"
)

// ErrStopped is what Sleep returns once the clock has been stopped.
var ErrStopped = errors.New("the clock was stopped")

// Start is the time at which every simulated clock begins.
var Start = time.Date(2026, time.January, 5, 9, 0, 0, 0, time.UTC)

// Simulated is a cooperative scheduler. It runs exactly one task at a time, in
// order of due time and then of scheduling, and time passes only between tasks.
//
// The clock takes a task to be running until it returns or sleeps. So a task
// must not sleep while it holds a lock that another task needs, and must not
// sleep from two goroutines at once. One goroutine drives the clock with Run.
type Simulated struct {
	mu      sync.Mutex
	now     time.Time
	seq     uint64
	agenda  agenda
	inTask  bool
	driven  bool
	stopped bool
	// yielded hands control back to Run when the running task ends or sleeps.
	yielded chan struct{}
}

// NewSimulated returns a clock that stands at Start.
func NewSimulated() *Simulated {
	return &Simulated{now: Start, yielded: make(chan struct{})}
}

func (c *Simulated) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

// Go starts f as a task, after those that are already due.
func (c *Simulated) Go(f func()) { c.AfterFunc(0, f) }

// AfterFunc starts f as a task once d has passed.
func (c *Simulated) AfterFunc(d time.Duration, f func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.stopped {
		c.schedule(d, turn{start: f})
	}
}

// Sleep parks the calling task for d; with 0 it lets other due tasks go first.
// Outside any task it runs the clock for d. Only a timeout from WithTimeout ends
// it early: waking for any other would make a run depend on the wall clock.
func (c *Simulated) Sleep(ctx context.Context, d time.Duration) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	c.mu.Lock()
	d = c.untilTimeout(ctx, d)
	c.mu.Unlock()
	if err := c.park(d); err != nil {
		return err
	}
	return ctx.Err()
}

func (c *Simulated) park(d time.Duration) error {
	c.mu.Lock()
	switch {
	case c.stopped:
		c.mu.Unlock()
		return ErrStopped
	case !c.inTask:
		c.mu.Unlock()
		c.Run(d)
		return nil
	}
	wake := make(chan error)
	c.schedule(d, turn{wake: wake})
	c.yield()
	return <-wake
}

// Run advances time by d, running every task that is due up to and including
// the end.
func (c *Simulated) Run(d time.Duration) {
	end := c.Now().Add(max(d, 0))
	c.drive(func(due time.Time) bool { return !due.After(end) })
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now = end
}

// RunWhile advances time, task by task, until cond is false or no task is left.
func (c *Simulated) RunWhile(cond func() bool) {
	c.drive(func(time.Time) bool { return cond() })
}

// Stop drops the tasks that have not started and lets the sleeping ones end:
// their Sleep returns ErrStopped.
func (c *Simulated) Stop() {
	c.mu.Lock()
	c.stopped = true
	c.mu.Unlock()
	c.drive(func(time.Time) bool { return true })
}

// drive gives each turn its go for as long as proceed accepts its due time.
func (c *Simulated) drive(proceed func(due time.Time) bool) {
	c.mu.Lock()
	if c.driven {
		c.mu.Unlock()
		panic("clock: already running: a task called Run, or slept from two goroutines at once")
	}
	c.driven = true
	for len(c.agenda) > 0 {
		due := c.agenda[0].due
		c.mu.Unlock()
		ok := proceed(due)
		c.mu.Lock()
		if !ok {
			break
		}
		c.take(heap.Pop(&c.agenda).(turn))
	}
	c.driven = false
	c.mu.Unlock()
}

// take runs one turn. The lock is held on entry and return, but not between.
func (c *Simulated) take(t turn) {
	var err error
	if c.stopped {
		if t.wake == nil {
			return
		}
		err = ErrStopped
	} else {
		c.now = t.due
	}
	if t.expire != nil {
		t.expire()
		return
	}
	c.inTask = true
	c.mu.Unlock()
	if t.start != nil {
		go func() {
			// Deferred, so that a task ended by runtime.Goexit hands back too.
			defer func() {
				c.mu.Lock()
				c.yield()
			}()
			t.start()
		}()
	} else {
		t.wake <- err
	}
	<-c.yielded
	c.mu.Lock()
}

// yield releases the lock and hands control back to the driver.
func (c *Simulated) yield() {
	c.inTask = false
	c.mu.Unlock()
	c.yielded <- struct{}{}
}

func (c *Simulated) schedule(d time.Duration, t turn) {
	c.seq++
	t.due, t.seq = c.now.Add(max(d, 0)), c.seq
	heap.Push(&c.agenda, t)
}

// A turn starts a task, wakes one, or ends a context.
type turn struct {
	due    time.Time
	seq    uint64
	start  func()
	wake   chan error
	expire func()
}

// agenda is a heap of turns, the earliest first.
type agenda []turn

func (a agenda) Len() int      { return len(a) }
func (a agenda) Swap(i, j int) { a[i], a[j] = a[j], a[i] }
func (a *agenda) Push(t any)   { *a = append(*a, t.(turn)) }

func (a agenda) Less(i, j int) bool {
	if order := a[i].due.Compare(a[j].due); order != 0 {
		return order < 0
	}
	return a[i].seq < a[j].seq
}

func (a *agenda) Pop() any {
	last := len(*a) - 1
	t := (*a)[last]
	(*a)[last] = turn{}
	*a = (*a)[:last]
	return t
}
