package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fleet-enroller/enroller/internal/scenario"
)

const acmeProjects = `
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
  - {id: zeta-lab, number: "300", parent: organizations/1}
folders: {"42": organizations/1}
`

// acmeEstate has a cluster that is enrolled, one that is blocked, and two that no policy matches.
const acmeEstate = acmeProjects + `
given:
  - feature: {project: acme-fleet, name: configmanagement, fleetDefaultMemberConfig: {configmanagement: {configSync: {sourceFormat: unstructured}}}}
  - policy: {id: other, doc: {mode: enforce, match: {names: [nothing]}, fleet: {project: acme-fleet}}}
  - policy:
      id: prod
      doc:
        mode: enforce
        match: {labels: {env: prod}}
        fleet: {project: acme-fleet}
        features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", policyDir: one, secretType: none}}}}
steps:
  - {cluster: {project: acme-prod, location: us-east1, name: web, resourceLabels: {env: prod}}, then: 10m}
  - {cluster: {project: zeta-lab, location: us-east1, name: web, resourceLabels: {env: prod}}, then: 0s}
  - {cluster: {project: acme-prod, location: us-east1, name: batch, count: 2}, then: 10m}
`

// exits runs a command that must end with a code, and returns its standard output and then its standard error.
func (d *testDeployment) exits(want int, args ...string) string {
	d.t.Helper()
	stdout, stderr, code := d.run(args...)
	if code != want {
		d.t.Errorf("%v: exit code %d, want %d\n%s%s", args, code, want, stdout, stderr)
	}
	return stdout + stderr
}

// playSteps plays more steps, each a line of YAML.
func (d *testDeployment) playSteps(steps ...string) {
	d.t.Helper()
	s, err := scenario.Parse("steps", []byte(acmeProjects+"steps:\n  - "+strings.Join(steps, "\n  - ")))
	if err != nil {
		d.t.Fatal(err)
	}
	for _, step := range s.Steps {
		if err := d.Apply(step); err != nil {
			d.t.Fatal(err)
		}
	}
}

func decodedOutput[T any](d *testDeployment, args ...string) (value T) {
	d.t.Helper()
	stdout, stderr, code := d.run(append(args, "--output", "json")...)
	if err := json.Unmarshal([]byte(stdout), &value); err != nil || code != 0 {
		d.t.Fatalf("%v: exit code %d, %v\n%s%s", args, code, err, stdout, stderr)
	}
	return value
}

func savePolicy(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestPlanShowsChangesAndWritesNothing(t *testing.T) {
	d, dir := newDeployment(t, acmeEstate), t.TempDir()
	before := d.Result()
	wantAll(t, d.exits(0, "plan", "--detailed-exitcode"), "Plan: 0 of ", "1 held up", "FleetNotAllowed")

	edited := savePolicy(t, dir, "prod.yaml", `{mode: enforce, match: {labels: {env: prod}}, fleet: {project: acme-fleet},
features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", policyDir: two, secretType: none}}}}}`)
	wantAll(t, d.exits(exitChanges, "plan", "--file", edited, "--detailed-exitcode"),
		"configSync.git.policyDir: one -> two", "Plan: 1 of 2 clusters to change, 0 new memberships, 1 held up, 0 unchanged, 0 unreadable.")

	added := savePolicy(t, dir, "batch.yaml", `{mode: dryRun, match: {names: ["batch-*"]}, fleet: {project: acme-fleet}}`)
	wantAll(t, d.exits(0, "plan", "--file", added, "--quota", "2"),
		"once its dry-run policy is enforced", "1 existing + 2 new memberships, of a quota of 2. That is 1 over", "Plan: 2 of 2 clusters")
	want := []quotaUse{{Fleet: "acme-fleet", Location: "us-east1", Existing: 1, New: 2, Limit: 50}}
	if diff := cmp.Diff(want, decodedOutput[fleetPlan](d, "plan", "--file", dir).Quota); diff != "" {
		t.Error(diff)
	}
	wantAll(t, d.exits(exitFailed, "plan", "--policy", "absent"), `no policy "absent"`)
	wantAll(t, d.exits(exitFailed, "plan", "acme-prod/us-east1/absent"), "there is no cluster")

	after := d.Result()
	before.Calls, after.Calls = nil, nil
	after.Usage.FirestoreReads = before.Usage.FirestoreReads
	was, _ := json.Marshal(before)
	now, _ := json.Marshal(after)
	if diff := cmp.Diff(string(was), string(now)); diff != "" {
		t.Errorf("plan wrote something:\n%s", diff)
	}
}

func TestPlanListsWhatItCouldNotRead(t *testing.T) {
	d := newDeployment(t, acmeEstate)
	d.playSteps(`{fault: {match: "^GET .*container.*/acme-prod/", status: 403, message: "Not yours."}, then: 0s}`)
	wantAll(t, d.exits(0, "plan"), "Could not read", "acme-prod", "Not yours.")
	d.exits(exitFailed, "plan", "--detailed-exitcode")
}

func TestExplainNamesEachValuesOrigin(t *testing.T) {
	d := newDeployment(t, acmeEstate)
	d.playSteps(`{edit: {membership: projects/acme-fleet/locations/us-east1/memberships/web, feature: configmanagement, set: {configSync.git.syncBranch: mine}}, then: 1m}`)
	e := decodedOutput[explanation](d, "explain", "acme-prod/us-east1/web")
	const block = "features.configmanagement.configSync."
	for _, want := range []fieldOrigin{
		{Field: "fleet.project", Value: "acme-fleet", From: "policy prod"},
		{Field: block + "git.policyDir", Value: "one", From: "policy prod"},
		{Field: block + "sourceFormat", Value: "unstructured", From: "the fleet default"},
		{Field: block + "git.syncBranch", Value: "mine", From: "someone else"},
	} {
		if !slices.Contains(e.Fields, want) {
			t.Errorf("no %+v in %+v", want, e.Fields)
		}
	}
	if p := e.Policies; len(p) != 2 || p[0].ID != "prod" || !p[0].Matched || p[1].Matched || !strings.Contains(p[1].Why, "name") {
		t.Errorf("policies: %+v", p)
	}
	wantAll(t, d.exits(0, "explain", "zeta-lab/us-east1/web"), "FleetNotAllowed", "Next: Nothing, until the fix is made")
}
