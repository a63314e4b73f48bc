package test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/scenario"
	"github.com/fleet-enroller/enroller/internal/testenv"
)

// limitsWorld has one cluster, which the policy base enrolls. The given steps are added to that.
func limitsWorld(t *testing.T, given ...scenario.Step) *scenario.World {
	t.Helper()
	s, err := scenario.Parse("limits.yaml", []byte(`
projects: [{id: acme, number: 100}]
given:
  - feature: {project: acme, name: policycontroller}
  - cluster: {project: acme, location: europe-west4, name: web}
  - policy: {id: base, doc: {mode: enforce, match: {all: true}}}
`))
	if err != nil {
		t.Fatal(err)
	}
	s.Given = append(s.Given, given...)
	world, err := scenario.New(s, scenario.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(world.Close)
	return world
}

// bundlesPolicy sets count map entries, each of which exempts one namespace.
func bundlesPolicy(id string, count int, namespace string) *scenario.Policy {
	bundles := map[string]any{}
	for i := range count {
		bundles[fmt.Sprint(id, i)] = map[string]any{"exemptedNamespaces": []any{namespace}}
	}
	spec := feature.Spec{}
	spec.Set("policycontroller.policyControllerHubConfig.policyContent.bundles", bundles)
	return &scenario.Policy{ID: id, Doc: map[string]any{"mode": "enforce", "match": map[string]any{"all": true}, "features": map[string]any(spec)}}
}

// expectAfter takes a step, lets two hours pass, and expects this of the cluster's record and the policies' statuses.
func expectAfter(t *testing.T, world *scenario.World, step scenario.Step, record, statuses map[string]any) {
	t.Helper()
	step.Then = new(scenario.Duration(2 * time.Hour))
	step.Expect = map[string]any{"records": map[string]any{"acme_europe-west4_web": record}}
	if statuses != nil {
		step.Expect["policyStatus"] = statuses
	}
	if err := world.Apply(step); err != nil {
		t.Fatalf("%.2000s", err)
	}
}

func TestAPolicyTooLargeToRecordIsRefused(t *testing.T) {
	t.Parallel()
	expectAfter(t, limitsWorld(t), scenario.Step{Policy: bundlesPolicy("large", 5500, "n")},
		map[string]any{"reason": "PolicyInvalid"}, map[string]any{"large": map[string]any{"valid": false}})
}

func TestPoliciesTooLargeTogetherBlockTheCluster(t *testing.T) {
	t.Parallel()
	world := limitsWorld(t, scenario.Step{Policy: bundlesPolicy("a", 400, "n")}, scenario.Step{Policy: bundlesPolicy("b", 400, "n")})
	expectAfter(t, world, scenario.Step{}, map[string]any{"state": "Blocked", "reason": "PoliciesTooLarge"}, nil)
	expectAfter(t, world, scenario.Step{Policy: &scenario.Policy{ID: "b"}}, map[string]any{"state": "Enrolled"}, nil)
}

func TestTheLargestPolicyFitsItsRecordThroughEdits(t *testing.T) {
	testenv.Slow(t, "rolls out four edits of a large policy")
	t.Parallel()
	world := limitsWorld(t)
	for edit := 1; edit <= 4; edit++ {
		step := scenario.Step{Policy: bundlesPolicy("a", 520, fmt.Sprint("n", edit))}
		step.Then = new(scenario.Duration(4 * time.Minute)) // so each edit comes while the last one's rollout is open
		if err := world.Apply(step); err != nil {
			t.Fatal(err)
		}
		record, _ := json.Marshal(world.Sandbox.Firestore.List(world.Config.Project, world.Config.Database, "clusters"))
		t.Logf("after edit %d the record has %d KiB", edit, len(record)>>10)
	}
	expectAfter(t, world, scenario.Step{}, map[string]any{"state": "Enrolled", "revisions": map[string]any{"a": 4}}, nil)
}

func TestALivePolicyOverALimitIsReported(t *testing.T) {
	t.Parallel()
	large, _ := json.Marshal(bundlesPolicy("old", 5500, "n").Doc)
	runaway := func(where string) string {
		text, _ := json.Marshal(map[string]any{"mode": "enforce", "match": map[string]any{"where": where}})
		return string(text)
	}
	notMatched := map[string]any{"state": "Enrolled", "warnings": []any{
		"Policy old is taken not to match: its live match is not valid for this release; correct the errors listed in policyStatus/old",
	}}
	for name, tc := range map[string]struct {
		text   string
		record map[string]any
	}{
		"many entries": {text: string(large), record: map[string]any{"reason": "PolicyInvalid"}},
		"growing text": {text: runaway(`["` + strings.Repeat("a", 150) + `"].all(s, [s.replace("",s)].all(t, t.replace("",t) != ""))`), record: notMatched},
		"large regex":  {text: runaway(`cluster.name.matches("` + strings.Repeat("(a{1,1000})", 700) + `")`), record: notMatched},
		"nested types": {text: runaway("[1]" + strings.Repeat(".map(x,{x:x})", 24) + ".size() > 0"), record: notMatched},
	} {
		t.Run(name, func(t *testing.T) {
			var doc map[string]any
			if err := json.Unmarshal([]byte(tc.text), &doc); err != nil {
				t.Fatal(err)
			}
			world := limitsWorld(t, scenario.Step{Policy: &scenario.Policy{ID: "old", Doc: doc}})
			// The status and the revision are put as a release without these limits left them.
			status := world.Sandbox.Firestore.List(world.Config.Project, world.Config.Database, "policyStatus")["old"]
			for path, stored := range map[string]map[string]any{
				"policyStatus/old/revisions/000001": {"number": 1, "document": tc.text},
				"policyStatus/old": {
					"valid": true, "editedAt": status["editedAt"], "checkedWith": feature.Digest(""),
					"mode": "enforce", "liveRevision": 1, "liveDigest": feature.Digest(tc.text),
				},
			} {
				if err := world.Apply(scenario.Step{Document: &scenario.Document{Path: path, Doc: stored}, Then: new(scenario.Duration(0))}); err != nil {
					t.Fatal(err)
				}
			}
			redeploy := scenario.Step{Env: map[string]string{}}
			expectAfter(t, world, redeploy, tc.record, map[string]any{"old": map[string]any{"valid": false, "liveRevision": 1}})
		})
	}
}
