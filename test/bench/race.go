package main

import (
	"fmt"
	"time"

	"github.com/fleet-enroller/enroller/internal/sandbox/clock"
	"github.com/fleet-enroller/enroller/internal/scenario"
	"github.com/fleet-enroller/enroller/test/peers"
)

// The race gives the function and OpenTofu the same clusters, each at its default settings, with Google's assumed times.
const (
	// raceSpeed is how much faster than the wall clock everything runs that waits: operations, latency,
	// the function's tick and rate limit, and the provider's polling.
	raceSpeed = 20
	// The defaults of OpenTofu and of the Google provider.
	tofuParallelism  = 10
	tofuPollInterval = 10 * time.Second
	// longestRace is on the sandbox's clock.
	longestRace = time.Hour
)

// raceFunction returns the time on the sandbox's clock from a person's message until every record says Enrolled.
func raceFunction(w work) (time.Duration, error) {
	world, err := scenario.New(asDeployed(w.scenario()), scenario.Options{Clock: clock.NewReal(raceSpeed)})
	if err != nil {
		return 0, err
	}
	defer world.Close()
	start := world.Sandbox.Clock.Now()
	if err := world.Sandbox.Topic.Publish([]byte(`{"all": true}`), nil); err != nil {
		return 0, err
	}
	for {
		world.Sandbox.Clock.Run(glance)
		enrolled, _ := enrolledIn(world)
		took := world.Sandbox.Clock.Now().Sub(start)
		if enrolled == w.clusters || took > longestRace {
			return took, w.check(world)
		}
	}
}

// raceTofu returns the time on the sandbox's clock that an apply takes.
func raceTofu(tools peers.Tools, w work) (time.Duration, error) {
	provider := fmt.Sprintf("provider \"google\" {\n  poll_interval = %q\n}\n", tofuPollInterval/raceSpeed)
	box := peerSandbox{scenario: asDeployed(w.scenario()), speed: raceSpeed, latency: assumedLatency / raceSpeed}
	m, err := runPeer(tools, w, box,
		func(s peers.Shell) error { return s.InitTofu(provider + w.tofuResources()) },
		applyWith(tofuParallelism))
	return m.took * raceSpeed, err
}

func raceTarget(tools peers.Tools, clusters int) (target, error) {
	ours, err := raceFunction(simple(clusters))
	if err != nil {
		return target{}, err
	}
	theirs, err := raceTofu(tools, simple(clusters))
	if err != nil {
		return target{}, err
	}
	return target{
		work:     fmt.Sprintf("%d clusters with explicit settings, beside OpenTofu", clusters),
		goal:     "At most a tenth of its time",
		measured: fmt.Sprintf("%.1f minutes against %.0f", ours.Minutes(), theirs.Minutes()),
		met:      ours*10 <= theirs,
	}, nil
}
