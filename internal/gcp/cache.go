package gcp

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
)

// cache reuses answers briefly. Errors are never kept.
type cache[T any] struct {
	clock enroll.Clock
	ttl   time.Duration
	// stretch, if set, says how many times ttl a value is kept.
	stretch func(T) int

	mu      sync.Mutex
	entries map[string]cached[T]
	loading map[string]int
	pruned  time.Time
}

type cached[T any] struct {
	value          T
	asked, expires time.Time
}

func newCache[T any](clock enroll.Clock, ttl time.Duration) *cache[T] {
	return &cache[T]{clock: clock, ttl: ttl, entries: map[string]cached[T]{}, loading: map[string]int{}}
}

// get returns the value for key. While another request loads it, get waits for that one, on the
// injected clock rather than on a lock, so that a simulated clock keeps running.
func (c *cache[T]) get(ctx context.Context, key string, fresh bool, load func() (T, error)) (T, error) {
	const longestWait = 2 * time.Second
	for pause := time.Millisecond; ; pause *= 2 {
		c.mu.Lock()
		entry, found := c.entries[key]
		if found && !fresh && c.clock.Now().Before(entry.expires) {
			c.mu.Unlock()
			return entry.value, nil
		}
		if fresh || c.loading[key] == 0 || pause > longestWait {
			c.loading[key]++
			c.mu.Unlock()
			break
		}
		c.mu.Unlock()
		if err := c.clock.Sleep(ctx, pause); err != nil {
			return entry.value, err
		}
	}
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.loading[key]--; c.loading[key] == 0 {
			delete(c.loading, key)
		}
	}()
	asked := c.clock.Now()
	value, err := load()
	if err == nil {
		c.put(key, value, asked)
	}
	return value, err
}

func (c *cache[T]) put(key string, value T, asked time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if asked.Sub(c.pruned) > c.ttl {
		c.pruned = asked
		maps.DeleteFunc(c.entries, func(_ string, e cached[T]) bool { return !asked.Before(e.expires) })
	}
	if !asked.Before(c.entries[key].asked) {
		life := c.ttl
		if c.stretch != nil {
			life *= time.Duration(c.stretch(value))
		}
		c.entries[key] = cached[T]{value, asked, asked.Add(life)}
	}
}
