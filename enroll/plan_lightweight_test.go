package enroll

import "testing"

func lightweightMember(in *Input) {
	in.Observed.Cluster.Lightweight = true
	in.Observed.Memberships[0].Issuer = ""
}

func TestALightweightMember(t *testing.T) {
	tests := []struct {
		name   string
		story  story
		steps  []Action
		reason Reason
	}{
		{name: "nothing is wanted", story: story{meshDefault(automaticMesh)}},
		{name: "a feature", story: story{policies(wantsConfigSync)}, reason: LightweightMembership},
		{name: "no issuer is added for the mesh", story: story{policies(wantsMesh)}, reason: LightweightMembership},
		{name: "no feature is enabled for it", story: story{fleetLacksMesh, policies(wantsMesh, "fleet: {enableFeatures: true}")}, reason: LightweightMembership},
		{name: "turning off what it cannot have", story: story{meshDefault(automaticMesh), policies("features: {servicemesh: {management: not_installed}}")}},
		{name: "Workload Identity", story: story{policies("fleet: {workloadIdentity: true}")}, reason: LightweightMembership},
		{name: "no Workload Identity", story: story{policies("fleet: {workloadIdentity: false}")}},
		{name: "the cluster's own settings go ahead", story: story{policies(wantsMesh, wantsContainerd)}, steps: []Action{UpdateContainerd}, reason: LightweightMembership},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			result := purePlan(t, append(test.story, lightweightMember).input())
			checkEqual(t, "steps", actionsOf(result.Steps), test.steps)
			checkEqual(t, "reason", result.Record.Reason, test.reason)
		})
	}
}
