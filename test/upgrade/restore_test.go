package upgrade

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/fleet-enroller/enroller/internal/scenario"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func loadRecording(t *testing.T, dir string) *Recording {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, RecordingFile))
	must(t, err)
	var r Recording
	must(t, yaml.Unmarshal(text, &r))
	return &r
}

// restore returns the world as the release left it, with today's function just started.
//
// Google's side is built again through its APIs, by sending each request at the time at which it was
// first sent. So an operation that was running at the upgrade is running again. Today's function
// takes no part in that, and Firestore holds the dump and nothing else.
func restore(t *testing.T, before *scenario.Scenario, r *Recording) *scenario.World {
	t.Helper()
	googleOnly := *before
	googleOnly.Given = slices.DeleteFunc(slices.Clone(before.Given), func(step scenario.Step) bool { return !changesGoogle(step) })
	// A cluster that comes and goes first uses up some of the sandbox's ids. So the recorded ids are
	// never right by luck, and a fault in putting them back shows at once.
	googleOnly.Given = append(passingCluster(before.Projects[0].ID), googleOnly.Given...)
	// With the release's seed, the function would use the release's request ids again.
	world, err := scenario.New(&googleOnly, scenario.Options{NoFunction: true, Seed: 1})
	must(t, err)
	t.Cleanup(world.Close)
	box := world.Sandbox
	runUntil := func(at time.Time) { box.Clock.Run(at.Sub(box.Clock.Now())) }

	for i, step := range before.Steps {
		runUntil(r.Before[i].StartedAt)
		if changesGoogle(step) {
			step.Then = new(scenario.Duration)
			step.Expect = nil
			must(t, world.Apply(step))
		}
		for _, request := range r.Before[i].Requests {
			runUntil(request.At)
			replay(t, world, request)
		}
	}
	runUntil(r.UpgradeAt)

	for name, id := range r.ClusterIDs {
		must(t, box.Google.SetClusterID(name, id))
	}
	for name, id := range r.MembershipUniqueIDs {
		must(t, box.Google.SetMembershipUniqueID(name, id))
	}
	must(t, box.Firestore.Restore(r.Firestore))
	box.Start(world.Function())
	return world
}

func passingCluster(project string) []scenario.Step {
	address := "https://container.googleapis.com/v1/projects/" + project + "/locations/us-east1/clusters/passing"
	return []scenario.Step{
		{Cluster: &scenario.Cluster{Project: project, Location: "us-east1", Name: "passing"}},
		{Call: &scenario.Call{Method: http.MethodDelete, URL: address}},
	}
}

// changesGoogle reports whether a step is someone else's use of Google's APIs. The effect of every
// other step is in the recording.
func changesGoogle(step scenario.Step) bool {
	return step.Cluster != nil || step.Feature != nil || step.Member != nil || step.Call != nil ||
		step.Edit != nil || step.Project != nil || step.Secret != nil
}

func replay(t *testing.T, world *scenario.World, request Request) {
	t.Helper()
	status, reply := world.Sandbox.Google.Do(request.Method, request.URL, []byte(request.Body))
	if status != http.StatusOK {
		t.Fatalf("the sandbox now refuses the release's %s %s: %s", request.Method, request.URL, reply)
	}
	var operation struct{ Name string }
	must(t, json.Unmarshal(reply, &operation))
	must(t, world.Sandbox.Google.RenameOperation(operation.Name, request.Operation))
}
