package upgrade

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/fleet-enroller/enroller/internal/scenario"
)

// mayDiffer matches, as "DOCUMENT FIELD", the stored values that today's code may change though
// the release did not. Every other value must survive, so add a row only with its reason.
var mayDiffer = []*regexp.Regexp{
	// When and how often something is looked at is each release's own business, and so is wording.
	regexp.MustCompile(`^(clusters|policyStatus)/[^/]+ (updatedAt|nextAttemptAt|attempts|sequence)$`),
	regexp.MustCompile(`^(clusters|policyStatus)/[^/]+ (features/[^/]+/)?(message|fix)$`),
	// This counter only tells instances to read the policies again.
	regexp.MustCompile(`^system/catalog generation$`),
	// Taking an open rollout over scans its clusters again, which counts afresh those that still change.
	regexp.MustCompile(`^policyStatus/[^/]+ wouldChange$`),
	// A cluster that needs no change for a revision is on it without waiting for a wave.
	regexp.MustCompile(`^clusters/[^/]+ revisions/`),
	// A rollout's and a scan's bookkeeping is judged by what it leads to: the writes, and after.yaml.
	regexp.MustCompile(`^policyStatus/[^/]+ (rollout/.*|announced)$`),
	regexp.MustCompile(`^clusters/[^/]+ rollouts/`),
	regexp.MustCompile(`^(rollouts|tasks)/`),
}

// featureHealth matches what the release kept in the record of a cluster that is gone, and today's code drops.
var featureHealth = regexp.MustCompile(`^features/[^/]+/health`)

func TestTakeOver(t *testing.T) {
	fixtures, err := os.ReadDir("testdata")
	must(t, err)
	for _, fixture := range fixtures {
		t.Run(fixture.Name(), func(t *testing.T) {
			t.Parallel()
			takeOver(t, filepath.Join("testdata", fixture.Name()))
		})
	}
}

// takeOver plays after.yaml with today's function, and compares each step with the release's.
func takeOver(t *testing.T, dir string) {
	before, after, err := Scenarios(dir)
	must(t, err)
	recording := loadRecording(t, dir)
	if len(before.Steps) != len(recording.Before) || len(after.Steps) != len(recording.After) {
		t.Fatal("the scenarios do not have the steps that were recorded")
	}
	world := restore(t, before, recording)
	google := world.Sandbox.Google

	mustSurvive := ValuesOf(world.Sandbox.Firestore.Dump())
	maps.DeleteFunc(mustSurvive, func(at Place, _ string) bool {
		return slices.ContainsFunc(mayDiffer, func(row *regexp.Regexp) bool { return row.MatchString(at.String()) })
	})

	for i, step := range after.Steps {
		t.Logf("after.yaml, line %d", step.Line)
		release := recording.After[i]
		earlierCalls := len(google.Calls())
		if err := world.Apply(step); err != nil {
			t.Error(err)
		}

		writes, err := Writes(google, earlierCalls)
		must(t, err)
		checkNoOtherWrites(t, writes, release.Writes)
		checkSpecs(t, world, release.Specs)

		for document, fields := range release.Changed {
			for _, field := range fields {
				delete(mustSurvive, Place{Document: document, Field: field})
			}
		}
		checkSurvival(t, world, mustSurvive)

		if t.Failed() {
			return // the later steps would only repeat it
		}
	}
	for _, letter := range world.Sandbox.Subscription.DeadLetters() {
		t.Errorf("dead letter: %+v", letter)
	}
}

// checkNoOtherWrites allows each of the release's writes once, in any order.
func checkNoOtherWrites(t *testing.T, writes, releaseWrites []string) {
	t.Helper()
	allowed := map[string]int{}
	for _, write := range releaseWrites {
		allowed[write]++
	}
	for _, write := range writes {
		if allowed[write] == 0 {
			t.Errorf("the release did not make this write, or not as often: %s", write)
			continue
		}
		allowed[write]--
	}
}

// checkSpecs wants every setting that the members had under the release. The sandbox may fill in more.
func checkSpecs(t *testing.T, world *scenario.World, want map[string]string) {
	t.Helper()
	specs, err := MemberSpecs(world.Sandbox.Google)
	must(t, err)
	for key, text := range want {
		if specs[key] == "" {
			t.Errorf("%s has no spec, and under the release it had %s", key, text)
			continue
		}
		var wantSpec map[string]any
		must(t, json.Unmarshal([]byte(text), &wantSpec))
		for _, mismatch := range scenario.Match(key, wantSpec, json.RawMessage(specs[key])) {
			t.Errorf("a spec is not as under the release: %v", mismatch)
		}
	}
}

func checkSurvival(t *testing.T, world *scenario.World, mustSurvive Values) {
	t.Helper()
	stored := ValuesOf(world.Sandbox.Firestore.Dump())
	for _, at := range mustSurvive.ChangedIn(stored) {
		isRemoved := stored[Place{Document: at.Document, Field: "state"}] == "string(Removed)"
		if isRemoved && featureHealth.MatchString(at.Field) {
			continue
		}
		t.Errorf("%s is now %q, and the release kept it as %q", at, stored[at], mustSurvive[at])
	}
}
