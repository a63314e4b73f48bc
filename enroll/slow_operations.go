package enroll

import (
	"sync"
	"time"
)

const (
	// slowAfter is the age at which an operation that still runs has as good as outlasted a run's budget.
	slowAfter = runBudget - 5*time.Second
	// slowRememberedFor is how long one such operation speaks for others of its kind.
	slowRememberedFor = 5 * time.Minute
)

// slowOperations knows which kinds of operation have lately outlasted a run's budget on this instance.
// A run that waited for one would only keep other clusters from its request slot. The zero value is ready for use.
type slowOperations struct {
	mu     sync.Mutex
	seenAt map[Action]time.Time
}

// noteRunning takes in that an attempt's operation has just been seen running.
func (s *slowOperations) noteRunning(a attempt, now time.Time) {
	if now.Sub(a.StartedAt) < slowAfter {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.seenAt == nil {
		s.seenAt = map[Action]time.Time{}
	}
	s.seenAt[a.Step.Action] = now
}

// includes reports whether an action's operations are better left to the tick.
func (s *slowOperations) includes(action Action, now time.Time) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return now.Before(s.seenAt[action].Add(slowRememberedFor))
}
