package cli

import (
	"strings"
	"testing"

	"github.com/fleet-enroller/enroller/internal/scenario"
)

const quotaProjectWorld = `
projects:
  - {id: enroller-ops, number: "1"}
  - {id: laptop, number: "2", disabledServices: [container]}
  - {id: acme-prod, number: "3"}
  - {id: acme-web, number: "4", disabledServices: [container]}
given:
  - cluster: {project: acme-prod, location: europe-west4, name: web}
  - policy: {id: prod, doc: {mode: enforce, match: {all: true}}}
`

func TestDoctorNamesTheQuotaProject(t *testing.T) {
	d := newDeploymentWith(t, quotaProjectWorld, scenario.Options{NoFunction: true})
	d.env["GOOGLE_CLOUD_QUOTA_PROJECT"] = "laptop"
	stdout, _, _ := d.runCheck(t.Context(), d.Sandbox.Clock, "doctor")
	wantAll(t, stdout, "problem: 2, APIs", "$ gcloud services enable container.googleapis.com --project=2")
}

func TestPlanTellsTheQuotaProjectFromTheClusters(t *testing.T) {
	for _, c := range []struct {
		name, world, chosen string
		mayNotUse           bool
		code                int
		want                string
	}{
		{name: "the credentials name a project without GKE", want: "1 of 1 clusters to change, 1 new memberships, 0 held up, 0 unchanged, 0 unreadable"},
		{name: "the deployment's project may not be used", mayNotUse: true, code: 1, want: "gcloud services enable container.googleapis.com --project 2"},
		{name: "the user chooses a project without GKE", chosen: "laptop", code: 1, want: "gcloud services enable container.googleapis.com --project 2"},
		{
			name:  "the deployment's project is without GKE",
			world: "steps: [{project: {id: enroller-ops, disabledServices: [container]}, then: 0s}]",
			code:  1, want: "gcloud services enable container.googleapis.com --project 1",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := newDeploymentWith(t, quotaProjectWorld+c.world, scenario.Options{
				NoFunction: true,
				Authorize:  func(_, permission string) bool { return !c.mayNotUse || permission != "serviceusage.services.use" },
			})
			d.Sandbox.Google.SetCredentialsProject("laptop")
			d.env["GOOGLE_CLOUD_QUOTA_PROJECT"] = c.chosen
			stdout, stderr, code := d.run("plan")
			if code != c.code || !strings.Contains(stdout+stderr, c.want) {
				t.Errorf("exit %d, want %d with %q:\n%s%s", code, c.code, c.want, stdout, stderr)
			}
		})
	}
}
