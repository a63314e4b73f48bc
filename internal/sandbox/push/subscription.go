package push

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime/debug"
	"slices"
	"sync"
	"time"
)

const (
	defaultConcurrency = 16
	minBackoff         = 10 * time.Second
	maxBackoff         = 600 * time.Second
	maxAttempts        = 20
	keptDeadLetters    = 1000
)

// Clock starts the deliveries.
type Clock interface {
	Now() time.Time
	Go(func())
	AfterFunc(time.Duration, func())
}

// A Hook decides the fate of each delivery, redeliveries included.
type Hook func(Delivery) Fate

// Fate is what happens to a delivery on its way. The zero value delivers it
// once, at once.
type Fate struct {
	Drop   bool // lost for good
	Double bool // a second copy is delivered at once, even if the first is delayed
	Delay  time.Duration
}

// Config configures a Subscription. Only Clock is required.
type Config struct {
	Clock       Clock
	Concurrency int // most deliveries in flight; default 16
	Hook        Hook
}

// A DeadLetter is a delivery that the function refused 20 times.
type DeadLetter struct {
	ID         string            `json:"id"`
	Attempts   int               `json:"attempts"`
	Status     int               `json:"status"`
	Data       string            `json:"data"`
	Attributes map[string]string `json:"attributes,omitempty"`
}

// Subscription pushes to the function, and again with backoff while the answer
// is not a 2xx. It carries CloudEvents too, as Eventarc's subscriptions do.
type Subscription struct {
	cfg    Config
	ctx    context.Context
	cancel context.CancelFunc

	mu       sync.Mutex
	function http.Handler
	queue    []Delivery
	inFlight int
	mark     int // the number of calls to Mark
	marked   int // deliveries from before the last Mark that have not ended
	dead     []DeadLetter
	panicked error
}

// NewSubscription returns a subscription that discards everything until Attach.
func NewSubscription(cfg Config) *Subscription {
	if cfg.Concurrency <= 0 {
		cfg.Concurrency = defaultConcurrency
	}
	ctx, cancel := context.WithCancel(context.Background())
	return &Subscription{cfg: cfg, ctx: ctx, cancel: cancel}
}

// Attach delivers to function from now on.
func (s *Subscription) Attach(function http.Handler) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.function = function
}

// Send delivers a CloudEvent with exactly these headers and this body.
func (s *Subscription) Send(id string, header http.Header, body []byte) {
	s.offer(Delivery{ID: id, Attempt: 1, Header: header, Data: body})
}

// Mark singles out the deliveries that are now in flight or queued.
func (s *Subscription) Mark() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mark++
	s.marked = s.inFlight + len(s.queue)
}

// Outstanding counts the deliveries in flight or queued, and those of them that
// were marked. One that is delayed or waits for a redelivery is neither.
func (s *Subscription) Outstanding() (all, marked int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.inFlight + len(s.queue), s.marked
}

// DeadLetters returns the last 1,000 dead letters, the oldest first.
func (s *Subscription) DeadLetters() []DeadLetter {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.dead)
}

// Panicked returns the function's first panic, with its stack, or nil. A panic
// with http.ErrAbortHandler stands for a killed instance and does not count.
func (s *Subscription) Panicked() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.panicked
}

// Close cancels the deliveries in flight and discards the rest.
func (s *Subscription) Close() {
	s.cancel()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.function, s.queue = nil, nil
}

func (s *Subscription) offer(d Delivery) {
	s.mu.Lock()
	attached := s.function != nil
	s.mu.Unlock()
	if !attached {
		return
	}
	var fate Fate
	if s.cfg.Hook != nil {
		fate = s.cfg.Hook(d)
	}
	if fate.Drop {
		return
	}
	if fate.Double {
		s.enqueue(d)
	}
	if fate.Delay > 0 {
		s.cfg.Clock.AfterFunc(fate.Delay, func() { s.enqueue(d) })
		return
	}
	s.enqueue(d)
}

func (s *Subscription) enqueue(d Delivery) {
	s.mu.Lock()
	defer s.mu.Unlock()
	d.mark = s.mark
	s.queue = append(s.queue, d)
	s.dispatch()
}

// dispatch starts queued deliveries while there is room. The lock is held.
func (s *Subscription) dispatch() {
	for s.function != nil && len(s.queue) > 0 && s.inFlight < s.cfg.Concurrency {
		d, function := s.queue[0], s.function
		s.queue[0] = Delivery{}
		s.queue = s.queue[1:]
		s.inFlight++
		s.cfg.Clock.Go(func() {
			status := http.StatusInternalServerError
			defer func() { s.finish(d, status, recover()) }()
			status = s.post(function, d)
		})
	}
	if len(s.queue) == 0 {
		s.queue = nil
	}
}

func (s *Subscription) post(function http.Handler, d Delivery) int {
	header, body, err := d.encode()
	if err != nil {
		return http.StatusInternalServerError
	}
	req, err := http.NewRequestWithContext(s.ctx, http.MethodPost, "/", bytes.NewReader(body))
	if err != nil {
		return http.StatusInternalServerError
	}
	req.Header = header
	reply := httptest.NewRecorder()
	function.ServeHTTP(reply, req)
	return reply.Code
}

func (s *Subscription) finish(d Delivery, status int, panicked any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if panicked != nil && panicked != any(http.ErrAbortHandler) && s.panicked == nil {
		s.panicked = fmt.Errorf("the function panicked on delivery %s: %v\n%s", d.ID, panicked, debug.Stack())
	}
	s.inFlight--
	if d.mark < s.mark {
		s.marked--
	}
	switch {
	case status/100 == 2:
	case d.Attempt < maxAttempts:
		wait := min(minBackoff<<(d.Attempt-1), maxBackoff)
		d.Attempt++
		s.cfg.Clock.AfterFunc(wait, func() { s.offer(d) })
	default:
		s.dead = append(s.dead, DeadLetter{d.ID, d.Attempt, status, string(d.Data), d.Attributes})
		s.dead = s.dead[max(0, len(s.dead)-keptDeadLetters):]
	}
	s.dispatch()
}
