package enroll

import (
	"testing"

	"github.com/fleet-enroller/enroller/internal/feature"
)

const (
	wantsPolicyController   = "features: {policycontroller: {policyControllerHubConfig: {installSpec: enabled}}}"
	wantsNoPolicyController = "features: {policycontroller: {policyControllerHubConfig: {installSpec: not_installed}}}"
)

func runsGKE(version string) edit { return cluster(func(c *Cluster) { c.MasterVersion = version }) }

func policyControllerSpec(installSpec string) feature.Spec {
	return feature.Spec{"policyControllerHubConfig": map[string]any{"installSpec": "INSTALL_SPEC_" + installSpec}}
}

var configSyncWithOldBlock = feature.Spec{
	"configSync":       map[string]any{"enabled": true, "git": map[string]any{"syncRepo": "https://git.example/acme/old", "secretType": "none"}},
	"policyController": map[string]any{"enabled": true},
}

func TestPolicyControllerIsGivenOnlyToAClusterThatCanRunIt(t *testing.T) {
	const wantsDefault = "features: {policycontroller: {}}"
	tooNew := runsGKE("1.39.0-gke.100")
	defaultIsOn := fleetDefault(feature.PolicyController, policyControllerSpec("ENABLED"))
	defaultWith := func(hubConfig map[string]any) edit {
		return fleetDefault(feature.PolicyController, feature.Spec{"policyControllerHubConfig": hubConfig})
	}
	oldDefault := fleetDefault(feature.ConfigManagement, configSyncWithOldBlock)
	fleetLacksIt := func(in *Input) { delete(in.Observed.Features, feature.PolicyController) }
	tests := []struct {
		name  string
		story story
		// With no steps, the cluster is to be blocked.
		steps []Action
	}{
		{name: "the last version that can", story: story{runsGKE("1.38.99-gke.9999999"), policies(wantsPolicyController)}, steps: []Action{ApplySpec}},
		{name: "the first that cannot", story: story{tooNew, policies(wantsPolicyController)}},
		{name: "versions are compared as numbers", story: story{runsGKE("1.100.0-gke.1"), policies(wantsPolicyController)}},
		{name: "a version that cannot be read", story: story{runsGKE(""), policies(wantsPolicyController)}},
		{name: "a member that is not on GKE", story: story{edgeMember, policies(wantsPolicyController)}, steps: []Action{ApplySpec}},
		{name: "settings that imply installing it", story: story{tooNew, policies("features: {policycontroller: {policyControllerHubConfig: {auditIntervalSeconds: 90}}}")}},
		{name: "a policy's old block", story: story{tooNew, policies("features: {configmanagement: {policyController: {enabled: true}}}")}},
		{name: "the fleet's feature is not enabled for it", story: story{tooNew, fleetLacksIt, policies(wantsPolicyController, "fleet: {enableFeatures: true}")}},
		{name: "the fleet default", story: story{tooNew, defaultIsOn, policies(wantsDefault)}},
		{name: "a default without installSpec", story: story{tooNew, defaultWith(map[string]any{"logDeniesEnabled": true}), policies(wantsDefault)}},
		{name: "a default with an empty block", story: story{tooNew, defaultWith(map[string]any{}), policies(wantsDefault)}},
		{name: "a default whose installSpec is unspecified", story: story{tooNew, defaultWith(map[string]any{"installSpec": "INSTALL_SPEC_UNSPECIFIED"}), policies(wantsDefault)}},
		{
			name:  "a changed default that is followed",
			story: story{tooNew, defaultIsOn, liveSpec(feature.PolicyController, policyControllerSpec("NOT_INSTALLED"), "FLEET_OUT_OF_SYNC"), policies(wantsDefault, "followDefaults: true")},
		},
		{
			name:  "overwriting someone's uninstall",
			story: story{tooNew, liveSpec(feature.PolicyController, policyControllerSpec("NOT_INSTALLED"), "USER"), policies(wantsPolicyController, "onConflict: overwrite")},
		},
		{name: "Config Management's default holds it", story: story{tooNew, oldDefault, policies("features: {configmanagement: {}}")}},
		{name: "a spec of our own leaves that block out", story: story{tooNew, oldDefault, policies(wantsConfigSync)}, steps: []Action{ApplySpec}},
		{
			name:  "turning it off",
			story: story{tooNew, defaultIsOn, liveSpec(feature.PolicyController, policyControllerSpec("ENABLED"), "FLEET"), policies(wantsNoPolicyController)},
			steps: []Action{ApplySpec},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			result := purePlan(t, test.story.input())
			checkEqual(t, "steps", actionsOf(result.Steps), test.steps)
			checkEqual(t, "blocked as unsupported", result.Record.Reason == FeatureUnsupported, len(test.steps) == 0)
		})
	}
}

func TestAClusterThatHasPolicyControllerIsWarned(t *testing.T) {
	listed := func(name feature.Name, spec feature.Spec) edit {
		return func(in *Input) { in.Observed.listedSpecs = map[feature.Name]MemberFeature{name: {Spec: spec}} }
	}
	hasIt := listed(feature.PolicyController, policyControllerSpec("ENABLED"))
	unread := func(in *Input) { in.Observed.listedSpecs = nil }
	tests := []struct {
		name     string
		story    story
		warnings int
	}{
		{name: "it is only wanted", story: story{policies(wantsPolicyController)}},
		{name: "no policy names it", story: story{hasIt}, warnings: 1},
		{name: "only v1 shows it", story: story{liveSpec(feature.PolicyController, policyControllerSpec("ENABLED"), "FLEET")}, warnings: 1},
		{name: "inside Config Management", story: story{listed(feature.ConfigManagement, configSyncWithOldBlock)}, warnings: 1},
		{name: "in both ways", story: story{hasIt, liveSpec(feature.ConfigManagement, configSyncWithOldBlock, "USER")}, warnings: 1},
		{name: "it has been uninstalled", story: story{hasIt, recorded, listed(feature.PolicyController, policyControllerSpec("NOT_INSTALLED"))}},
		{name: "the specs could not be read again", story: story{hasIt, recorded, unread}, warnings: 1},
		{name: "that was an earlier cluster", story: story{hasIt, recorded, unread, clusterRecreated}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			checkEqual(t, "warnings", len(purePlan(t, test.story.input()).Record.Warnings), test.warnings)
		})
	}
}
