package cli

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/scenario"
	"github.com/fleet-enroller/enroller/internal/smoke"
)

const smokeWorld = `
projects: [{id: acme-fleet}, {id: acme-test}]
given:
  - feature:
      project: acme-fleet
      name: configmanagement
      fleetDefaultMemberConfig:
        configmanagement: {configSync: {enabled: true, git: {syncRepo: "https://example.com/config", secretType: none}}}
  - cluster: {project: acme-test, location: europe-west4, name: taken, fleet: {project: acme-fleet}}
  - cluster: {project: acme-test, location: europe-west4-a, name: spare}
`

// otherFeatures goes on with the given of smokeWorld.
const otherFeatures = `
  - feature: {project: acme-fleet, name: identityservice}
  - feature: {project: acme-fleet, name: servicemesh, fleetDefaultMemberConfig: {mesh: {management: MANAGEMENT_AUTOMATIC}}}
  - feature:
      project: acme-fleet
      name: policycontroller
      fleetDefaultMemberConfig: {policycontroller: {policyControllerHubConfig: {installSpec: INSTALL_SPEC_ENABLED}}}
`

var smokeArgs = []string{"smoke", "--fleet-project", "acme-fleet", "--cluster", "acme-test/europe-west4-a/spare", "--yes", "-o", "json"}

// smokeDeployment fails the test unless the fleet ends as it began.
func smokeDeployment(t *testing.T, world string) *testDeployment {
	d := newDeploymentWith(t, world, scenario.Options{NoFunction: true})
	d.env = map[string]string{"ENROLLER_API_ENDPOINT": d.env["ENROLLER_API_ENDPOINT"]}
	fleet := func() (state []any) {
		snapshot := d.Sandbox.Google.Snapshot()
		for _, raw := range append(snapshot.Memberships, snapshot.Features...) {
			var resource map[string]any
			if err := json.Unmarshal(raw, &resource); err != nil {
				t.Fatal(err)
			}
			delete(resource, "updateTime")
			state = append(state, resource)
		}
		return state
	}
	before := fleet()
	t.Cleanup(func() {
		d.Sandbox.Clock.Run(time.Hour)
		if diff := cmp.Diff(before, fleet()); diff != "" {
			t.Errorf("the fleet changed:\n%s", diff)
		}
	})
	return d
}

func TestSmoke(t *testing.T) {
	for _, c := range []struct {
		name, world string
		code, holds int
		want        string
	}{
		{"never inherits", smokeWorld, 0, 13, "observed: whether a late member inherits a default: It did not"},
		{"at once", smokeWorld + "hub: {inherit: atOnce}", 0, 14, `with origin "FLEET"`},
		{"late, blank and stale", smokeWorld + "hub: {inherit: late, origin: blank, staleReads: 2}", 0, 14, "The write showed 10s after"},
		{"refreshed states", smokeWorld, 0, 13, "observed: state.updateTime advances after a write: It moved within 20s"},
		{"quiet states", smokeWorld + "hub: {states: quiet}", 0, 13, "observed: state.updateTime advances after a write: It stayed"},
		{"masks", smokeWorld, 0, 13, "name,state/code is refused. name,state(code) is refused."},
		{"every feature", strings.Replace(smokeWorld, "name: spare", "name: spare, workloadIdentityConfig: {workloadPool: acme-test.svc.id.goog}", 1) + otherFeatures, 0, 29, "holds: origin FLEET copies the default: Compared policycontroller"},
		{"one feature is refused", smokeWorld + otherFeatures + "steps: [{fault: {match: 'PATCH .*/identityservice', status: 400}}]", 1, 23, "not checked: how long reads lag a write: An error"},
		{"a state that fails", smokeWorld + "hub: {unhealthy: [unstructured]}", 1, 12, "differs: the state comes to show what the spec asks for: After 15m0s it is Error."},
		{"no features", "projects: [{id: acme-fleet}, {id: acme-test}]\ngiven: [{cluster: {project: acme-test, location: europe-west4-a, name: spare}}]", 0, 5, "not checked: origin FLEET copies the default: The fleet has no default"},
		{"ignored sync", smokeWorld + "steps: [{fault: {match: 'PATCH .*/v1/', ignore: true}}]", 1, 10, "differs: origin FLEET copies the default"},
		{"ignored removal", smokeWorld + "steps: [{fault: {match: 'DELETE .*/v2/', ignore: true}}]\nhub: {inherit: atOnce}", 1, 10, "could not be cleared"},
		{"ignored writes", smokeWorld + "steps: [{fault: {match: PATCH, ignore: true}}]", 1, 5, "differs: how long reads lag a write"},
		{"another code", smokeWorld + "steps: [{fault: {match: 'POST .*-twin', operationCode: 13}}]", 1, 12, "differs: a second registration fails with code 6"},
		{"lost answer", smokeWorld + "steps: [{fault: {match: POST, loseResponse: true}}]", 1, 0, "not checked: Hub registration"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := smokeDeployment(t, c.world)
			stdout, stderr, code := d.runCheck(t.Context(), d.Sandbox.Clock, smokeArgs...)
			var report smoke.Report
			if err := json.Unmarshal([]byte(stdout), &report); err != nil {
				t.Fatal(err, stderr)
			}
			var text string
			for _, r := range report.Results {
				text += "\n" + string(r.Verdict) + ": " + r.Point + ": " + r.Detail
			}
			if holds := strings.Count(text, "\nholds: "); code != c.code || holds != c.holds || len(report.Leftovers) > 0 {
				t.Errorf("exit %d with %d holding, want %d with %d:%s\n%s", code, holds, c.code, c.holds, text, stderr)
			}
			wantAll(t, text, c.want)
		})
	}
}

func TestSmokeWritesAsTheFunctionDoes(t *testing.T) {
	d := smokeDeployment(t, smokeWorld+otherFeatures)
	d.runCheck(t.Context(), d.Sandbox.Clock, smokeArgs...)
	var writes string
	for _, call := range d.Sandbox.Google.Calls() {
		if call.Method == "GET" {
			continue
		}
		writes += call.Method + " " + call.URL + "\n"
		if !strings.Contains(call.URL, "requestId=") || !strings.Contains(call.URL+string(call.Body), "enroller-smoke-") {
			t.Errorf("a write lacks a request id, or is not about the test's member: %s %s", call.Method, call.URL)
		}
	}
	wantAll(t, writes, "POST https://gkehub.googleapis.com/v1beta1/", "DELETE https://gkehub.googleapis.com/v1beta1/")
	for _, def := range feature.All {
		wantAll(t, writes, "/features/"+string(def.Name)+"?allowMissing=true")
	}
}

func TestSmokeRefuses(t *testing.T) {
	d := smokeDeployment(t, smokeWorld)
	d.env["ENROLLER_PROJECT"], d.env["GOOGLE_CLOUD_PROJECT"] = "acme-fleet", "acme-fleet"
	for args, want := range map[string]string{
		"--cluster acme-test/europe-west4-a/spare --yes":                          "are required",
		"--fleet-project acme-fleet --yes":                                        "are required",
		"--fleet-project acme-fleet --cluster spare --yes":                        "--cluster",
		"--fleet-project acme-fleet --cluster acme-test/europe-west4/taken --yes": "already in a fleet",
		"--fleet-project acme-fleet --cluster acme-test/europe-west4-a/spare":     "add --yes",
	} {
		if _, stderr, code := d.run(strings.Fields("smoke " + args)...); code != 1 || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d with %q, want 1 with %q", args, code, stderr, want)
		}
	}
	for _, call := range d.Sandbox.Google.Calls() {
		if call.Method != "GET" {
			t.Errorf("it wrote: %s %s", call.Method, call.URL)
		}
	}
}

// interruptingClock presses Ctrl-C at the first wait, when the registration is still running.
type interruptingClock struct {
	enroll.Clock
	interrupt func()
}

func (c interruptingClock) Sleep(ctx context.Context, d time.Duration) error {
	c.interrupt()
	return c.Clock.Sleep(ctx, d)
}

func TestSmokeCleansUpAfterCtrlC(t *testing.T) {
	d := smokeDeployment(t, smokeWorld)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	if _, stderr, code := d.runCheck(ctx, interruptingClock{d.Sandbox.Clock, interrupt}, smokeArgs...); code != exitInterrupted {
		t.Errorf("exit %d: %s", code, stderr)
	}
}
