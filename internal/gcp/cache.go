package gcp

import (
	"context"
	"maps"
	"math"
	"sync"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
)

const (
	// maxCachePause is the most that a request sleeps between two looks at another request's load.
	maxCachePause = 32 * time.Millisecond
	// maxCacheWait ends the wait for other requests' loads, so that slow failures do not queue up.
	maxCacheWait = 15 * time.Second
)

// cache reuses answers briefly. Errors are never kept.
type cache[T any] struct {
	clock enroll.Clock
	ttl   time.Duration
	// ttlOf, if set, gives a value its own lifetime in place of ttl.
	ttlOf func(T) time.Duration

	mu      sync.Mutex
	entries map[string]cacheEntry[T]
	// loading counts the loads in progress for each key.
	loading map[string]int
	// begun counts the loads that have begun. It orders them where the clock is too coarse to.
	begun    int64
	prunedAt time.Time
}

type cacheEntry[T any] struct {
	value T
	// load is the number of the load that gave the value.
	load      int64
	expiresAt time.Time
}

func newCache[T any](clock enroll.Clock, ttl time.Duration) *cache[T] {
	return &cache[T]{clock: clock, ttl: ttl, entries: map[string]cacheEntry[T]{}, loading: map[string]int{}}
}

// get returns the value for key. With fresh set, that comes from a load which began after get was called.
// While another request loads the key, get waits, and shares that load or the next. It sleeps on the
// injected clock instead of blocking on a lock, so that a simulated clock keeps running.
func (c *cache[T]) get(ctx context.Context, key string, fresh bool, load func() (T, error)) (T, error) {
	request := c.newRequest(key, fresh)
	for pause := time.Millisecond; ; pause = min(2*pause, maxCachePause) {
		entry, outcome := c.lookUp(request)
		switch outcome {
		case cacheHit:
			return entry.value, nil
		case cacheMiss:
			return c.loadAndStore(key, entry.load, load)
		}
		if err := c.clock.Sleep(ctx, pause); err != nil {
			return entry.value, err
		}
	}
}

// reload loads the key at once. It is for a fresh answer that is too cheap to wait for.
func (c *cache[T]) reload(key string, load func() (T, error)) (T, error) {
	// A fresh request that may not wait, and that no load is late enough for, always misses.
	entry, _ := c.lookUp(cacheRequest{key: key, fresh: true, loadsBefore: math.MaxInt64})
	return c.loadAndStore(key, entry.load, load)
}

// cacheRequest is one call of get.
type cacheRequest struct {
	key   string
	fresh bool
	// loadsBefore is how many loads had begun when it was made.
	loadsBefore int64
	waitsUntil  time.Time
}

func (c *cache[T]) newRequest(key string, fresh bool) cacheRequest {
	c.mu.Lock()
	defer c.mu.Unlock()
	return cacheRequest{key: key, fresh: fresh, loadsBefore: c.begun, waitsUntil: c.clock.Now().Add(maxCacheWait)}
}

type lookUpOutcome int

const (
	cacheHit     lookUpOutcome = iota
	cacheMiss                  // the caller now counts as loading the key, and must call loadAndStore with the entry's number
	cacheLoading               // another request is loading the key
)

func (c *cache[T]) lookUp(r cacheRequest) (cacheEntry[T], lookUpOutcome) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.clock.Now()
	entry := c.entries[r.key]
	reusable := !r.fresh && now.Before(entry.expiresAt)
	switch {
	case reusable || entry.load > r.loadsBefore:
		return entry, cacheHit
	case c.loading[r.key] > 0 && now.Before(r.waitsUntil):
		return cacheEntry[T]{}, cacheLoading
	}
	c.loading[r.key]++
	c.begun++
	return cacheEntry[T]{load: c.begun}, cacheMiss
}

func (c *cache[T]) loadAndStore(key string, number int64, load func() (T, error)) (T, error) {
	defer c.releaseLoad(key) // like a lock, it must be released after a panic too
	requestedAt := c.clock.Now()
	value, err := load()
	if err == nil {
		c.put(key, value, number, requestedAt)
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

func (c *cache[T]) put(key string, value T, load int64, requestedAt time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if requestedAt.Sub(c.prunedAt) > c.ttl {
		c.prunedAt = requestedAt
		maps.DeleteFunc(c.entries, func(_ string, e cacheEntry[T]) bool { return !requestedAt.Before(e.expiresAt) })
	}
	if load < c.entries[key].load {
		return // a load that began later has finished first, and its value is newer
	}
	ttl := c.ttl
	if c.ttlOf != nil {
		ttl = c.ttlOf(value)
	}
	c.entries[key] = cacheEntry[T]{value: value, load: load, expiresAt: requestedAt.Add(ttl)}
}
