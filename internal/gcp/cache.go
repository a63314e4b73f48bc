package gcp

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
)

// maxCachePause ends the wait for another request's load. The pauses double until they pass it.
const maxCachePause = 2 * time.Second

// cache reuses answers briefly. Errors are never kept.
type cache[T any] struct {
	clock enroll.Clock
	ttl   time.Duration
	// ttlOf, if set, gives a value its own lifetime in place of ttl.
	ttlOf func(T) time.Duration

	mu      sync.Mutex
	entries map[string]cacheEntry[T]
	// loading counts the loads in progress for each key.
	loading  map[string]int
	prunedAt time.Time
}

type cacheEntry[T any] struct {
	value T
	// requestedAt is when the load began, so the value is no older than that.
	requestedAt time.Time
	expiresAt   time.Time
}

func newCache[T any](clock enroll.Clock, ttl time.Duration) *cache[T] {
	return &cache[T]{clock: clock, ttl: ttl, entries: map[string]cacheEntry[T]{}, loading: map[string]int{}}
}

// get returns the value for key, and with fresh set always loads it. While another request loads the
// key, get waits for that one. It sleeps on the injected clock instead of blocking on a lock, so
// that a simulated clock keeps running.
func (c *cache[T]) get(ctx context.Context, key string, fresh bool, load func() (T, error)) (T, error) {
	for pause := time.Millisecond; ; pause *= 2 {
		value, outcome := c.lookUp(key, fresh, pause <= maxCachePause)
		switch outcome {
		case cacheHit:
			return value, nil
		case cacheMiss:
			return c.loadAndStore(key, load)
		}
		if err := c.clock.Sleep(ctx, pause); err != nil {
			return value, err
		}
	}
}

type lookUpOutcome int

const (
	cacheHit     lookUpOutcome = iota
	cacheMiss                  // the caller now counts as loading the key, and must call loadAndStore
	cacheLoading               // another request is loading the key
)

func (c *cache[T]) lookUp(key string, fresh, mayWait bool) (T, lookUpOutcome) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry, found := c.entries[key]
	switch {
	case !fresh && found && c.clock.Now().Before(entry.expiresAt):
		return entry.value, cacheHit
	case !fresh && mayWait && c.loading[key] > 0:
		return entry.value, cacheLoading
	}
	c.loading[key]++
	return entry.value, cacheMiss
}

func (c *cache[T]) loadAndStore(key string, load func() (T, error)) (T, error) {
	defer c.releaseLoad(key) // like a lock, it must be released after a panic too
	requestedAt := c.clock.Now()
	value, err := load()
	if err == nil {
		c.put(key, value, requestedAt)
	}
	return value, err
}

func (c *cache[T]) releaseLoad(key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.loading[key]--
	if c.loading[key] == 0 {
		delete(c.loading, key)
	}
}

func (c *cache[T]) put(key string, value T, requestedAt time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if requestedAt.Sub(c.prunedAt) > c.ttl {
		c.prunedAt = requestedAt
		maps.DeleteFunc(c.entries, func(_ string, e cacheEntry[T]) bool { return !requestedAt.Before(e.expiresAt) })
	}
	if requestedAt.Before(c.entries[key].requestedAt) {
		return // a load that began later has finished first, and its value is newer
	}
	ttl := c.ttl
	if c.ttlOf != nil {
		ttl = c.ttlOf(value)
	}
	c.entries[key] = cacheEntry[T]{value: value, requestedAt: requestedAt, expiresAt: requestedAt.Add(ttl)}
}
