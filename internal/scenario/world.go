package scenario

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/fleet-enroller/enroller/internal/app"
	"github.com/fleet-enroller/enroller/internal/sandbox"
	"github.com/fleet-enroller/enroller/internal/sandbox/clock"
	"github.com/fleet-enroller/enroller/internal/sandbox/firestored"
	"github.com/fleet-enroller/enroller/internal/sandbox/googleapis"
	"github.com/fleet-enroller/enroller/internal/sandbox/loopgrpc"
	"github.com/fleet-enroller/enroller/internal/sandbox/push"
)

// Options are what a scenario file can't say. The zero value is what
// "enroller simulate" uses.
type Options struct {
	// Clock defaults to a simulated one. The world stops it when closed.
	Clock sandbox.Clock
	// Log receives the function's log.
	Log io.Writer
	// KeepLogs puts the log in the result. An expect that names logs does so too.
	KeepLogs bool
	// Instances is how many copies of the function take the deliveries in turn; default 1.
	Instances int
	// Seed varies the function's jitter and request ids.
	Seed uint64
	// Concurrency is the most deliveries in flight; default 16.
	Concurrency int
	// Latency is how long each REST call of the function takes.
	Latency time.Duration

	// Deliveries can drop, double or delay each delivery.
	Deliveries push.Hook
	// REST wraps the transport of each instance.
	REST func(http.RoundTripper) http.RoundTripper
	// GRPC wraps each Firestore and Pub/Sub call of the function.
	GRPC loopgrpc.Hook
	// Authorize decides the function's permissions; by default it has all.
	Authorize func(project, permission string) bool
	// Firestore sets which indexes exist.
	Firestore firestored.Config

	// Remote, if set, gets the deliveries in place of the function in process.
	Remote http.Handler
	// NoFunction makes no deliveries at all.
	NoFunction bool
}

// World is a running scenario. Drive it from one goroutine.
type World struct {
	Sandbox *sandbox.Sandbox
	// Config is the function's configuration.
	Config app.Config

	function *deployment
	// usageAtStart is what making the given policies live cost.
	usageAtStart firestored.Usage
	step         int
	logs         *logCopy
	chaos        *chaos
}

// Run plays a scenario to its end. If it ran but an expectation failed, the
// error is an *ExpectError and the result is returned too.
func Run(s *Scenario, opts Options) (*Result, error) {
	w, err := New(s, opts)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	return w.Play(s)
}

// New builds the scenario's world at its start: given is complete, and no step
// has been taken.
func New(s *Scenario, opts Options) (*World, error) {
	cfg, err := loadConfig(s.Env)
	if err != nil {
		return nil, err
	}

	if opts.Clock == nil {
		opts.Clock = clock.NewSimulated()
	}
	opts.Instances, opts.Latency = cmp.Or(opts.Instances, s.Function.Instances), cmp.Or(opts.Latency, s.Function.Latency.or(0))
	mishaps := &chaos{clock: opts.Clock}
	opts.Deliveries, opts.GRPC = mishaps.deliveries(opts.Deliveries), mishaps.grpc(opts.GRPC)
	box, err := sandbox.New(sandbox.Config{
		Clock: opts.Clock, Project: cfg.Project, Topic: cfg.Topic, PolicyDatabase: cfg.PolicyDatabase,
		Google: googleapis.Config{
			Projects: s.Projects, Folders: s.Folders, Hub: s.Hub, Timing: s.Timing.overDefaults(), Authorize: opts.Authorize,
		},
		Firestore: opts.Firestore,
		Push:      push.Config{Concurrency: cmp.Or(opts.Concurrency, requestsPerInstance*max(opts.Instances, 1)), Hook: opts.Deliveries},
	})
	if err != nil {
		return nil, err
	}
	w := &World{Sandbox: box, Config: cfg, chaos: mishaps}
	if err := w.start(s, opts); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func (w *World) start(s *Scenario, opts Options) error {
	log := cmp.Or(opts.Log, io.Discard)
	if opts.KeepLogs || s.expectsLogs() {
		w.logs = &logCopy{}
		log = io.MultiWriter(log, w.logs)
	}
	w.function = &deployment{box: w.Sandbox, chaos: w.chaos, opts: opts, log: log, env: s.Env}
	if err := w.function.deploy(w.Config); err != nil {
		return err
	}
	if err := w.establish(s.Given); err != nil {
		return err
	}
	w.usageAtStart = w.Sandbox.Firestore.Usage()
	if !opts.NoFunction {
		w.Sandbox.Start(cmp.Or(opts.Remote, w.Function()))
	}
	return nil
}

// establish takes the given steps. The sandbox has not started, so their events
// go nowhere.
func (w *World) establish(given []Step) error {
	w.Sandbox.Google.SetInstant(true)
	defer w.Sandbox.Google.SetInstant(false)
	for i, step := range given {
		if err := step.check(true); err != nil {
			return step.failed("given", i, err)
		}
		operation, err := w.act(step)
		if err == nil {
			err = w.checkOperation(operation)
		}
		if err != nil {
			return step.failed("given", i, err)
		}
	}
	if err := w.function.serving[0].SettlePolicies(context.Background()); err != nil {
		return fmt.Errorf("make the given policies live: %w", err)
	}
	return nil
}

// Function is the function in process: its instances, taking requests in turn.
func (w *World) Function() http.Handler { return w.function }

// Play takes the scenario's steps and checks its expectations, as Run does.
func (w *World) Play(s *Scenario) (*Result, error) {
	var mismatches []Mismatch
	for _, step := range s.Steps {
		err := w.Apply(step)
		if unmet, ok := errors.AsType[*ExpectError](err); ok {
			mismatches = append(mismatches, unmet.Mismatches...)
		} else if err != nil {
			return nil, err
		}
	}
	result := w.Result()
	if s.Expect != nil {
		mismatches = append(mismatches, Match("expect", s.Expect, result)...)
	}
	if len(mismatches) > 0 {
		return result, &ExpectError{mismatches}
	}
	return result, nil
}

// Apply takes the next step, runs the clock for its then, and checks its
// expect. If only that fails, the error is an *ExpectError.
func (w *World) Apply(step Step) error {
	index := w.step
	if err := step.check(false); err != nil {
		return step.failed("steps", index, err)
	}
	w.step++
	w.Sandbox.Google.SetStep(index)
	operation, err := w.act(step)
	if _, refused := errors.AsType[*refusal](err); step.MayFail && (err == nil || refused) {
		operation, err = "", nil
	}
	if err == nil {
		err = w.Advance(step.duration())
	}
	if err == nil {
		err = w.checkOperation(operation)
	}
	if err != nil {
		return step.failed("steps", index, err)
	}
	if step.Expect != nil {
		if mismatches := Match(fmt.Sprintf("steps[%d].expect", index), step.Expect, w.Result()); len(mismatches) > 0 {
			return &ExpectError{mismatches}
		}
	}
	return nil
}

// Advance runs the clock for d, and then until the deliveries in flight or
// queued have ended. It fails if the function has panicked.
func (w *World) Advance(d time.Duration) error {
	w.Sandbox.Clock.Run(d)
	w.Sandbox.Drain()
	return w.Sandbox.Subscription.Panicked()
}

// Close ends the deliveries in flight and frees the world.
func (w *World) Close() {
	w.Sandbox.Close()
	w.function.close()
}

func (s Step) failed(section string, index int, err error) error {
	if s.Line > 0 {
		return fmt.Errorf("%s[%d], line %d: %w", section, index, s.Line, err)
	}
	return fmt.Errorf("%s[%d]: %w", section, index, err)
}
