// Package app is the function: its configuration, its wiring, and the handler that sends each
// request to the part that does the work. It may import any package but the sandbox and the command line.
package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"sync"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/trigger"
)

// workTime leaves room within enroll.Deadline for writing the record after the work is cut off.
const workTime = enroll.Deadline - 20*time.Second

// App is the function's HTTP handler.
type App struct {
	cfg  Config
	opts Options
	log  *slog.Logger

	mu       sync.Mutex
	services *Services
}

// New returns the handler. Its clients are built by the first request that needs them.
func New(cfg Config, opts Options) *App {
	opts = opts.withDefaults()
	return &App{cfg: cfg, opts: opts, log: newLogger(opts.Log, opts.Clock)}
}

// FromEnvironment returns the handler for the process's settings. If they are wrong it does nothing,
// says why, and has every event delivered again.
func FromEnvironment(getenv func(string) string) http.Handler {
	cfg, err := LoadConfig(getenv)
	a := New(cfg, Options{})
	if err == nil {
		return a
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		a.log.ErrorContext(r.Context(), "the function's settings are wrong", "event", "misconfigured", "error", err)
		http.Error(w, err.Error(), http.StatusInternalServerError)
	})
}

func (a *App) open(ctx context.Context) (_ *Services, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.services == nil {
		a.services, err = Open(ctx, a.cfg, a.opts)
	}
	return a.services, err
}

// Close releases the connections.
func (a *App) Close() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.services != nil {
		a.services.Close()
	}
}

// SettlePolicies makes every policy live and fully rolled out at once. Scenarios start from that.
func (a *App) SettlePolicies(ctx context.Context) error {
	s, err := a.open(ctx)
	if err != nil {
		return err
	}
	return errors.Join(s.Checker.MakeAllLive(ctx), s.publishSettings(ctx))
}

// ServeHTTP answers 200 unless the outcome could not be recorded. Any other status, 400 too, would
// have Pub/Sub deliver the same request again.
func (a *App) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "POST a CloudEvent or a Pub/Sub push.", http.StatusMethodNotAllowed)
		return
	}
	// A caller that hangs up must not cut a write off from its record.
	ctx, cancel := a.opts.WithTimeout(context.WithoutCancel(withTrace(r, a.cfg.Project)), workTime)
	defer cancel()
	if err := a.serve(ctx, r); err != nil {
		a.log.ErrorContext(ctx, "asking for redelivery", "event", "redelivery", "error", err)
		http.Error(w, "The outcome could not be recorded. See the function's log.", http.StatusInternalServerError)
	}
}

func (a *App) serve(ctx context.Context, r *http.Request) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			if cause == any(http.ErrAbortHandler) {
				panic(cause)
			}
			a.log.ErrorContext(ctx, "panic", "error", fmt.Sprint(cause), "stack_trace", string(debug.Stack()))
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	work, err := trigger.Read(r)
	if err != nil {
		return err
	}
	if work.Kind == trigger.Ignore {
		a.log.DebugContext(ctx, "ignored: "+work.Why)
		return nil
	}
	s, err := a.open(ctx)
	if err != nil {
		return err
	}
	return dispatcher{s, a.log}.do(ctx, work)
}
