package test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/sandbox/googleapis"
	"github.com/fleet-enroller/enroller/internal/scenario"
	"github.com/fleet-enroller/enroller/internal/testenv"
)

var updateWrites = flag.Bool("update", false, "rewrite each scenario's .writes file")

// maxListedWrites is the most writes that a golden file lists one by one.
const maxListedWrites = 40

// slowScenarios says why each of these is left out of a -short run.
var slowScenarios = map[string]string{
	"cases/8-version-unsupported":        "simulates a day",
	"rollout/bad-directory":              "follows 100 clusters for hours",
	"settings/not-effective-rests":       "simulates many hours",
	"settings/version-upgrade-no-events": "simulates many hours",
	"truth/project-only-denied":          "simulates a day",
	"truth/project-restored":             "simulates a day",
}

// TestScenarios plays every file under scenarios/. Beyond the file's own
// expect, it holds each to the promises that are true of any run, and to the
// permissions and indexes that the Terraform module declares.
func TestScenarios(t *testing.T) {
	t.Parallel()
	var used permissionSet
	filteredOut := 0
	// Cleanup waits for the parallel subtests. Only a whole, passing run shows what is unused.
	t.Cleanup(func() {
		if filteredOut == 0 && !t.Failed() {
			checkEveryPermissionUsed(t, &used)
		}
	})
	err := fs.WalkDir(os.DirFS("scenarios"), ".", func(file string, _ fs.DirEntry, err error) error {
		if name, ok := strings.CutSuffix(file, ".yaml"); ok {
			filteredOut++
			t.Run(name, func(t *testing.T) {
				if why, slow := slowScenarios[name]; slow {
					testenv.Slow(t, why)
				}
				filteredOut-- // before Parallel, so the walk is still waiting
				t.Parallel()
				base := filepath.Join("scenarios", filepath.FromSlash(name))
				switch name {
				case "cases/1-mesh-default":
					playInEveryHub(t, base, &used)
				case "cases/3-config-sync-over-default":
					// An expect cannot say "in no call", and golden files leave out reads.
					for _, call := range playScenario(t, loadScenarioFile(t, base), base+".writes", &used).Calls {
						if callNames(call, "/memberships/neighbor") {
							t.Errorf("another member is named: %s %s %s", call.Method, call.URL, call.Body)
						}
					}
				default:
					playScenario(t, loadScenarioFile(t, base), base+".writes", &used)
				}
			})
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func loadScenarioFile(t *testing.T, base string) *scenario.Scenario {
	t.Helper()
	s, err := scenario.Load(base + ".yaml")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// playInEveryHub tries each behavior that Google leaves unsaid.
func playInEveryHub(t *testing.T, base string, used *permissionSet) {
	for _, inherit := range []string{"never", "atOnce", "late"} {
		for _, origin := range []string{"set", "blank"} {
			setting := inherit + "-" + origin
			t.Run(setting, func(t *testing.T) {
				t.Parallel()
				s := loadScenarioFile(t, base)
				s.Hub.Inherit, s.Hub.Origin = inherit, origin
				// Checked apart from the golden file, so that -update cannot approve it.
				for _, call := range writesAmong(playScenario(t, s, base+"."+setting+".writes", used).Calls) {
					if strings.Contains(string(call.Body), "MANAGEMENT_") {
						t.Errorf("an explicit spec was written: %s %s %s", call.Method, call.URL, call.Body)
					}
				}
			})
		}
	}
}

func playScenario(t *testing.T, s *scenario.Scenario, golden string, used *permissionSet) *scenario.Result {
	world, err := scenario.New(s, asDeployed(t, everyPermission(), used))
	if err != nil {
		t.Fatal(err)
	}
	defer world.Close()
	result, err := world.Play(s)
	if _, unmet := errors.AsType[*scenario.ExpectError](err); unmet {
		t.Error(err)
	} else if err != nil {
		t.Fatal(err)
	}

	writes := writesAmong(result.Calls)
	checkGoldenWrites(t, golden, describeWrites(t, writes))
	checkSyncsNameMembers(t, writes)
	for id, record := range typedRecords(t, result) {
		if record.State == enroll.Blocked && record.Fix == "" {
			t.Errorf("%s is Blocked (%s) with no fix", id, record.Reason)
		}
	}
	for _, letter := range checkSecondTrigger(t, world, result).DeadLetters {
		t.Errorf("dead letter: %+v", letter)
	}
	return result
}

// checkSecondTrigger re-triggers what ended Enrolled, and returns the world after that.
func checkSecondTrigger(t *testing.T, world *scenario.World, before *scenario.Result) *scenario.Result {
	take := func(step scenario.Step) {
		step.Then = new(scenario.Duration)
		if err := world.Apply(step); err != nil {
			t.Fatalf("second trigger: %v", err)
		}
	}
	take(scenario.Step{Fault: &googleapis.Fault{Clear: true}})
	take(scenario.Step{Events: "deliver"})

	records := typedRecords(t, before)
	var enrolled, unfinished []string
	for _, id := range slices.Sorted(maps.Keys(records)) {
		record := records[id]
		if record.State == enroll.Enrolled {
			enrolled = append(enrolled, id)
			take(scenario.Step{Publish: record.Cluster})
			continue
		}
		// With the faults gone, these may rightly go on meanwhile.
		unfinished = append(unfinished, "/clusters/"+path.Base(record.Cluster))
		if record.Membership != nil {
			unfinished = append(unfinished, "/memberships/"+path.Base(record.Membership.Name))
		}
	}

	after := world.Result()
	calls := after.Calls[len(before.Calls):]
	for _, call := range writesAmong(calls) {
		toGKEOrHub := strings.HasPrefix(call.URL, "https://container.") || strings.HasPrefix(call.URL, "https://gkehub.")
		if toGKEOrHub && !slices.ContainsFunc(unfinished, func(name string) bool { return callNames(call, name) }) {
			t.Errorf("a second trigger wrote: %s %s %s", call.Method, call.URL, call.Body)
		}
	}
	again := typedRecords(t, after)
	for _, id := range enrolled {
		name := "/" + path.Base(records[id].Cluster)
		if !slices.ContainsFunc(calls, func(call googleapis.Call) bool { return callNames(call, name) }) {
			t.Errorf("a second trigger did not look at %s", id)
		}
		if diff := cmp.Diff(outcomesOf(records[id]), outcomesOf(again[id])); diff != "" {
			t.Errorf("a second trigger changed %s (-before +after):\n%s", id, diff)
		}
	}
	return after
}

// callNames reports whether a resource name in the call has these whole segments.
func callNames(call googleapis.Call, segments string) bool {
	text := call.URL + "?" + string(call.Body)
	return slices.ContainsFunc([]string{"/", "?", ":", `"`}, func(end string) bool { return strings.Contains(text, segments+end) })
}

func outcomesOf(record enroll.Record) map[string]string {
	outcomes := map[string]string{"state": string(record.State)}
	if m := record.Membership; m != nil {
		outcomes["membership"] = m.Name + " " + string(m.Outcome)
	}
	for name, status := range record.Features {
		outcomes[string(name)] = string(status.Outcome)
	}
	return outcomes
}

func typedRecords(t *testing.T, result *scenario.Result) (records map[string]enroll.Record) {
	t.Helper()
	data, err := json.Marshal(result.Records)
	if err == nil {
		err = json.Unmarshal(data, &records)
	}
	if err != nil {
		t.Fatalf("read the records: %v", err)
	}
	return records
}

// checkSyncsNameMembers guards the other members: a v1 feature holds the whole fleet's specs,
// an empty map would clear them all, and an empty entry would delete one.
func checkSyncsNameMembers(t *testing.T, writes []googleapis.Call) {
	for _, call := range writes {
		if call.Method != http.MethodPatch || !strings.Contains(call.URL, "/locations/global/features/") {
			continue
		}
		var body struct{ MembershipSpecs map[string]json.RawMessage }
		if err := json.Unmarshal(call.Body, &body); err != nil {
			t.Errorf("PATCH %s: %v", call.URL, err)
		}
		if len(body.MembershipSpecs) == 0 {
			t.Errorf("PATCH %s names no member: %s", call.URL, call.Body)
		}
		for member, entry := range body.MembershipSpecs {
			if string(entry) != `{"origin":{"type":"FLEET"}}` {
				t.Errorf("PATCH %s gives %s the entry %s", call.URL, member, entry)
			}
		}
	}
}

func writesAmong(calls []googleapis.Call) []googleapis.Call {
	return slices.DeleteFunc(slices.Clone(calls), func(call googleapis.Call) bool { return call.Method == http.MethodGet })
}

// describeWrites is the text of a golden file.
func describeWrites(t *testing.T, writes []googleapis.Call) string {
	if len(writes) == 0 {
		return "no writes\n"
	}
	var listed, counted strings.Builder
	counts := map[string]int{}
	for _, call := range writes {
		address, err := url.Parse(call.URL)
		if err != nil {
			t.Fatal(err)
		}
		counts[fmt.Sprintf("step %2d: %s %s", call.Step, call.Method, writtenKind(address))]++

		query := address.Query()
		for _, noise := range []string{"requestId", "fields", "alt", "$alt", "prettyPrint"} {
			query.Del(noise)
		}
		address.RawQuery = strings.ReplaceAll(query.Encode(), "%2C", ",")
		fmt.Fprintf(&listed, "step %d: %s %s -> %d\n", call.Step, call.Method, address, call.Status)
		if len(call.Body) > 0 {
			fmt.Fprintf(&listed, "  %s\n", sortedJSON(t, call.Body))
		}
	}
	if len(writes) <= maxListedWrites {
		return listed.String()
	}
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprintf(&counted, "%s x %d\n", kind, counts[kind])
	}
	return counted.String()
}

// writtenKind is like "gkehub v1 memberships". After the version, a path alternates collections and ids.
func writtenKind(address *url.URL) string {
	service, _, _ := strings.Cut(address.Host, ".")
	segments := strings.Split(strings.Trim(address.Path, "/"), "/")
	return service + " " + segments[0] + " " + segments[len(segments)/2*2-1]
}

// sortedJSON removes what protojson varies from build to build.
func sortedJSON(t *testing.T, body []byte) []byte {
	var tree any
	err := json.Unmarshal(body, &tree)
	if err == nil {
		body, err = json.Marshal(tree)
	}
	if err != nil {
		t.Fatalf("request body: %v", err)
	}
	return body
}

func checkGoldenWrites(t *testing.T, file, got string) {
	if *updateWrites {
		if err := os.WriteFile(file, []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
		return
	}
	const hint = "If the writes are right, run: go test ./test -run '%s$' -update"
	want, err := os.ReadFile(file)
	if err != nil {
		t.Errorf("%v\n"+hint, err, t.Name())
	} else if diff := cmp.Diff(strings.Split(string(want), "\n"), strings.Split(got, "\n")); diff != "" {
		t.Errorf("the writes differ from %s (-want +got):\n%s"+hint, file, diff, t.Name())
	}
}
