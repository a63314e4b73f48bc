package test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path"
	"slices"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/sandbox/googleapis"
	"github.com/fleet-enroller/enroller/internal/scenario"
	"github.com/fleet-enroller/enroller/internal/testenv"
	"github.com/fleet-enroller/enroller/policy"
)

var specSeeds = flag.Int("spec-seeds", 12, "how many fleets of random specs to try")

// apiField is a field of Google's API, as policy/api.json has it.
type apiField struct {
	Kind                  string
	Fields                map[string]*apiField
	Elem                  *apiField
	Enum                  []string
	OutputOnly, InputOnly bool
}

// specMaker makes specs from the API's schema. A third of their values are false, zero or empty.
type specMaker struct{ *rand.Rand }

func oneOf[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func (m specMaker) value(name string, field *apiField) any {
	zero := m.IntN(3) == 0
	either := func(empty any, others ...any) any {
		if zero {
			return empty
		}
		return oneOf(m.Rand, others...)
	}
	switch field.Kind {
	case "block":
		return either(map[string]any{}, m.block(field))
	case "map":
		return either(map[string]any{}, map[string]any{oneOf(m.Rand, "admission", "audit"): m.value(name, field.Elem)})
	case "list":
		return either([]any{}, []any{m.value(name, field.Elem)}, []any{m.value(name, field.Elem), m.value(name, field.Elem)})
	case "bool":
		return !zero
	case "enum":
		return oneOf(m.Rand, field.Enum...)
	case "int64":
		return either("0", "15", "60")
	case "duration":
		return either("0s", "3600s")
	case "time":
		return "2030-01-01T00:00:00Z"
	case "bytes":
		return either("", "Y2E=")
	}
	switch name {
	case "version":
		return either("", "1.19.2", "1.20.0")
	case "syncRepo":
		return oneOf(m.Rand, "https://git.example/one", "https://git.example/two")
	default:
		return either("", "a", "b")
	}
}

func (m specMaker) block(field *apiField) map[string]any {
	block := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(field.Fields)) {
		child := field.Fields[name]
		isMain := name == "configSync" || name == "policyControllerHubConfig" || name == "syncRepo"
		chosen := m.IntN(3) == 0 || (isMain && m.IntN(4) > 0)
		// Secrets have tests of their own, and the old policyController block is another feature's.
		if chosen && !child.OutputOnly && !child.InputOnly && name != "policyController" {
			block[name] = m.value(name, child)
		}
	}
	return block
}

// policyFor returns a valid policy that sets every feature on one cluster.
func (m specMaker) policyFor(cluster string, api map[string]*apiField) *scenario.Policy {
	features := map[string]any{}
	doc := map[string]any{"mode": "enforce", "match": map[string]any{"names": []any{cluster}}, "features": features}
	for _, def := range feature.All {
		for valid := false; !valid; {
			features[string(def.Name)] = m.block(api[string(def.Name)])
			_, report := policy.Parse(cluster, doc, policy.Sources{})
			valid = report.Valid()
		}
	}
	return &scenario.Policy{ID: cluster, Doc: doc}
}

// Each cluster gets random specs over random fleet defaults, and then others. Every time, each of its
// features settles in at most one write, or is refused once. The count is the sandbox's.
func TestAnySpecSettlesInOneWriteOrIsRefusedOnce(t *testing.T) {
	testenv.Slow(t, "tries hundreds of specs")
	t.Parallel()
	var api map[string]*apiField
	text, err := os.ReadFile("../policy/api.json")
	if err == nil {
		err = json.Unmarshal(text, &api)
	}
	if err != nil {
		t.Fatal(err)
	}
	for seed := range *specSeeds {
		t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) {
			t.Parallel()
			tryRandomSpecs(t, specMaker{rand.New(rand.NewPCG(uint64(seed), 13))}, api)
		})
	}
}

func tryRandomSpecs(t *testing.T, m specMaker, api map[string]*apiField) {
	s := &scenario.Scenario{
		Projects: []googleapis.Project{{ID: "acme", Number: "100"}},
		Hub:      googleapis.Hub{Inherit: oneOf(m.Rand, "never", "atOnce"), Origin: oneOf(m.Rand, "set", "blank")},
	}
	clusters := []string{"c1", "c2", "c3", "c4", "c5"}
	identity := map[string]any{"workloadIdentityConfig": map[string]any{"workloadPool": "acme.svc.id.goog"}}
	for _, name := range clusters {
		s.Given = append(s.Given, scenario.Step{Policy: m.policyFor(name, api)})
		s.Steps = append(s.Steps, atOnce(scenario.Step{Cluster: &scenario.Cluster{Project: "acme", Location: "us-east1", Name: name, Fields: identity}}))
	}
	world, err := scenario.New(s, scenario.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer world.Close()

	for _, def := range feature.All {
		for tries := 0; ; tries++ {
			fleetDefault := map[string]any{def.V1Key: m.block(api[string(def.Name)])}
			enabled := &scenario.Feature{Project: "acme", Name: string(def.Name), FleetDefaultMemberConfig: fleetDefault}
			err := world.Apply(scenario.Step{Feature: enabled, Then: new(scenario.Duration(time.Minute))})
			if err == nil {
				t.Logf("the fleet default: %v", fleetDefault)
				break
			}
			if tries == 100 {
				t.Fatalf("Hub refuses every default: %v", err)
			}
		}
	}

	var edits []scenario.Step
	for _, name := range clusters {
		edits = append(edits, atOnce(scenario.Step{Policy: m.policyFor(name, api)}))
	}
	written := 0
	for round, steps := range [][]scenario.Step{s.Steps, edits} {
		before := len(world.Result().Calls)
		for _, step := range append(slices.Clone(steps), scenario.Step{Then: new(scenario.Duration(25 * time.Minute))}) {
			if err := world.Apply(step); err != nil {
				t.Fatal(err)
			}
		}
		result := world.Result()
		for _, name := range clusters {
			written += checkSettled(t, fmt.Sprintf("round %d, %s", round, name), typedRecords(t, result)["acme_us-east1_"+name], result.Calls[before:])
		}
	}
	if written == 0 {
		t.Error("nothing was written")
	}
}

func atOnce(step scenario.Step) scenario.Step {
	step.Then = new(scenario.Duration)
	return step
}

// checkSettled returns how many writes the cluster's features took.
func checkSettled(t *testing.T, what string, record enroll.Record, calls []googleapis.Call) (written int) {
	t.Helper()
	for _, def := range feature.All {
		var bodies []string
		refused := false
		for _, call := range writesAmong(calls) {
			if callNames(call, "/features/"+string(def.Name)) && callNames(call, "/memberships/"+path.Base(record.Cluster)) {
				bodies = append(bodies, string(call.Body))
				refused = call.Status != http.StatusOK
			}
		}
		written += len(bodies)
		status := record.Features[def.Name]
		if len(bodies) > 1 || !isSettled(status) {
			t.Errorf("%s, %s: %s %s (%s) after %d writes: %v", what, def.Name, status.Outcome, status.Reason, status.Message, len(bodies), bodies)
		}
		if refused && status.Reason != enroll.SpecRejected {
			t.Errorf("%s, %s: the write was refused, and the record says %s %s", what, def.Name, status.Outcome, status.Reason)
		}
	}
	return written
}

// isSettled reports whether a feature has its spec, was refused it, or asks for a default that the fleet lacks.
// A cluster with a refused spec halts its policy, so another of its features may have to wait.
func isSettled(status enroll.FeatureStatus) bool {
	inPlace := []enroll.Outcome{enroll.Applied, enroll.SyncedToDefault, enroll.CoveredByDefault, enroll.AlreadySet}
	explained := []enroll.Reason{enroll.SpecRejected, enroll.NoFleetDefault, enroll.RolloutPending}
	return slices.Contains(inPlace, status.Outcome) || slices.Contains(explained, status.Reason)
}
