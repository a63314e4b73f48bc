package enroll

import (
	"strings"
	"testing"

	"github.com/fleet-enroller/enroller/internal/feature"
)

func TestAnUnnamedDefaultThatBlocksIsBlamed(t *testing.T) {
	noPool := cluster(func(c *Cluster) { c.WorkloadPool = "" })
	meshOnItsWay := story{unregistered, noPool, meshDefault(automaticMesh)}
	signIn := feature.Spec{"authMethods": []any{map[string]any{"name": "sso"}}}
	signInIsBeingDisabled := func(in *Input) {
		in.Observed.Features[feature.IdentityService] = FleetFeature{State: "DISABLING", Default: signIn}
	}
	tests := []struct {
		name  string
		story story
		// advice is empty where no default is to be blamed.
		advice string
	}{
		{name: "the mesh needs an issuer", story: meshOnItsWay, advice: "set features.servicemesh.management to MANAGEMENT_NOT_INSTALLED"},
		{name: "a policy names the mesh", story: append(story{policies(wantsMesh)}, meshOnItsWay...)},
		{name: "a policy wants the issuer anyway", story: append(story{policies("fleet: {workloadIdentity: true}")}, meshOnItsWay...)},
		{
			name:   "the cluster cannot run it",
			story:  story{unregistered, runsGKE("1.39.0-gke.100"), fleetDefault(feature.PolicyController, policyControllerSpec("ENABLED"))},
			advice: "installSpec to INSTALL_SPEC_NOT_INSTALLED",
		},
		{name: "a feature that has no off", story: story{unregistered, signInIsBeingDisabled}, advice: "write settings under features.identityservice"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			record := purePlan(t, test.story.input()).Record
			checkEqual(t, "state", record.State, Blocked)
			checkEqual(t, "a default is blamed", strings.HasPrefix(record.Message, "No policy names "), test.advice != "")
			if !strings.Contains(record.Fix, test.advice) {
				t.Errorf("the fix %q lacks %q", record.Fix, test.advice)
			}
		})
	}
}

func TestNobodyIsAdvisedToUninstallADefaultThatRuns(t *testing.T) {
	in := story{meshDefault(automaticMesh), liveMesh(automaticMesh, "FLEET")}.input()
	advice := newPlanner(&in, ledger{}).howToStopFollowing(feature.Lookup("servicemesh"))
	checkEqual(t, "advice", advice, "write settings under features.servicemesh in a policy for this cluster")
}
