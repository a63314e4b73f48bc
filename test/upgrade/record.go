//go:build ignore

// This program writes each fixture's recorded.yaml. Run it only through record.sh, which builds it
// inside a release: a recording made by today's code would prove nothing.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/fleet-enroller/enroller/internal/sandbox/firestored"
	"github.com/fleet-enroller/enroller/internal/scenario"
	"github.com/fleet-enroller/enroller/test/upgrade"
)

func main() {
	release, dirs := os.Args[1], os.Args[2:]
	for _, dir := range dirs {
		log.SetPrefix(filepath.Base(dir) + ": ")
		save(dir, record(release, dir))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func record(release, dir string) *upgrade.Recording {
	before, after, err := upgrade.Scenarios(dir)
	check(err)
	var operations []string
	world, err := scenario.New(before, scenario.Options{
		REST: func(next http.RoundTripper) http.RoundTripper { return operationNoter{next: next, names: &operations} },
	})
	check(err)
	defer world.Close()

	r := &upgrade.Recording{Release: release}
	for _, step := range before.Steps {
		r.Before = append(r.Before, upgrade.StepBefore{StartedAt: world.Sandbox.Clock.Now()})
		check(world.Apply(step))
	}
	recordRequests(r, world, operations)
	recordState(r, world)
	recordAfter(r, world, after.Steps)
	return r
}

// operationNoter notes, for each write, the name of the operation in Google's reply.
type operationNoter struct {
	next  http.RoundTripper
	names *[]string
}

func (n operationNoter) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := n.next.RoundTrip(req)
	if req.Method == http.MethodGet {
		return resp, err
	}
	check(err)
	body, err := io.ReadAll(resp.Body)
	check(err)
	resp.Body = io.NopCloser(bytes.NewReader(body))
	var operation struct{ Name string }
	check(json.Unmarshal(body, &operation))
	*n.names = append(*n.names, operation.Name)
	return resp, nil
}

// recordRequests pairs the writes so far with their operations, which are in the same order.
func recordRequests(r *upgrade.Recording, world *scenario.World, operations []string) {
	for _, call := range world.Sandbox.Google.Calls() {
		if call.Method == http.MethodGet {
			continue
		}
		operation := operations[0]
		operations = operations[1:]
		if call.Status != http.StatusOK {
			continue
		}
		body, err := upgrade.SortedJSON(call.Body)
		check(err)
		step := &r.Before[call.Step]
		step.Requests = append(step.Requests, upgrade.Request{At: call.Time, Method: call.Method, URL: call.URL, Body: body, Operation: operation})
	}
}

func recordState(r *upgrade.Recording, world *scenario.World) {
	r.UpgradeAt = world.Sandbox.Clock.Now()
	r.Firestore = world.Sandbox.Firestore.Dump()

	snapshot := world.Sandbox.Google.Snapshot()
	r.ClusterIDs = map[string]string{}
	for _, text := range snapshot.Clusters {
		var cluster struct{ SelfLink, ID string }
		check(json.Unmarshal(text, &cluster))
		_, name, _ := strings.Cut(cluster.SelfLink, "/v1/")
		r.ClusterIDs[strings.Replace(name, "/zones/", "/locations/", 1)] = cluster.ID
	}
	r.MembershipUniqueIDs = map[string]string{}
	for _, text := range snapshot.Memberships {
		var membership struct{ Name, UniqueID string }
		check(json.Unmarshal(text, &membership))
		r.MembershipUniqueIDs[membership.Name] = membership.UniqueID
	}
}

func recordAfter(r *upgrade.Recording, world *scenario.World, steps []scenario.Step) {
	google := world.Sandbox.Google
	untouched := upgrade.ValuesOf(r.Firestore)
	for _, step := range steps {
		earlierCalls := len(google.Calls())
		check(world.Apply(step))

		writes, err := upgrade.Writes(google, earlierCalls)
		check(err)
		specs, err := upgrade.MemberSpecs(google)
		check(err)
		did := upgrade.StepAfter{Writes: writes, Specs: specs, Changed: map[string][]string{}}

		for _, at := range untouched.ChangedIn(upgrade.ValuesOf(world.Sandbox.Firestore.Dump())) {
			did.Changed[at.Document] = append(did.Changed[at.Document], at.Field)
			delete(untouched, at)
		}
		r.After = append(r.After, did)
	}
}

func save(dir string, r *upgrade.Recording) {
	var text bytes.Buffer
	fmt.Fprintln(&text, "# Written by record.sh. Do not edit.")
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	check(encoder.Encode(r))
	check(encoder.Close())

	// YAML cannot tell every Firestore type apart: it reads the double 1.0 back as an integer.
	var read upgrade.Recording
	check(yaml.Unmarshal(text.Bytes(), &read))
	restored := firestored.New(firestored.Config{})
	check(restored.Restore(read.Firestore))
	if diff := cmp.Diff(r.Firestore, restored.Dump()); diff != "" {
		log.Fatalf("the dump does not survive as YAML:\n%s", diff)
	}
	check(os.WriteFile(filepath.Join(dir, upgrade.RecordingFile), text.Bytes(), 0o644))
}
