package cli

import (
	"bytes"
	"strings"
	"testing"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/scenario"
)

// testDeployment is a scenario's world on the simulated clock, served on loopback.
// Time stands still while a command runs; Advance moves it.
type testDeployment struct {
	*scenario.World
	t *testing.T
	// env is the whole environment of each command, and stdin its input. A test may change both.
	env   map[string]string
	stdin string
	// clock, if set, replaces the system's in each command.
	clock enroll.Clock
}

// newDeployment plays a scenario to its end, and serves the world that it leaves. The scenario's env
// reaches commands as it does in production: once a step has made the function run and publish it.
func newDeployment(t *testing.T, scenarioYAML string) *testDeployment {
	t.Helper()
	return newDeploymentWith(t, scenarioYAML, scenario.Options{})
}

func newDeploymentWith(t *testing.T, scenarioYAML string, opts scenario.Options) *testDeployment {
	t.Helper()
	s, err := scenario.Parse(t.Name(), []byte(scenarioYAML))
	if err != nil {
		t.Fatal(err)
	}
	world, err := scenario.New(s, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(world.Close)
	if _, err := world.Play(s); err != nil {
		t.Fatal(err)
	}
	served, err := world.Sandbox.Serve(0, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(served.Close)
	return &testDeployment{World: world, t: t, env: map[string]string{
		"ENROLLER_PROJECT":        world.Config.Project,
		"ENROLLER_DATABASE":       world.Config.Database,
		"ENROLLER_API_ENDPOINT":   served.REST,
		"FIRESTORE_EMULATOR_HOST": served.GRPC,
		"PUBSUB_EMULATOR_HOST":    served.GRPC,
	}}
}

// run runs the command line against the deployment.
func (d *testDeployment) run(args ...string) (stdout, stderr string, code int) {
	var out, errs bytes.Buffer
	code = run(withClock(withEnvironment(d.t.Context(), d.env), d.clock), args, strings.NewReader(d.stdin), &out, &errs)
	return out.String(), errs.String(), code
}
