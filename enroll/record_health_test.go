package enroll

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
)

func TestARecordsOverallHealth(t *testing.T) {
	var (
		healthy = FeatureStatus{Health: feature.Healthy}
		warning = FeatureStatus{Health: feature.Warning}
		pending = FeatureStatus{Health: feature.Pending}
		overdue = FeatureStatus{Health: feature.Pending, HealthOverdue: true}
		inError = FeatureStatus{Health: feature.Error}
		dropped = FeatureStatus{Health: feature.Error, Outcome: Unmanaged}
	)
	tests := []struct {
		name       string
		state      State
		ownFix     string
		sync, mesh FeatureStatus
		health     feature.Health
		fixBegins  string
		unhealthy  bool
	}{
		{name: "nothing has a health", state: Enrolled},
		{name: "healthy", state: Enrolled, sync: healthy, health: feature.Healthy},
		{name: "on its way", state: Enrolled, sync: healthy, mesh: pending, health: feature.Pending},
		{name: "a warning beside that", state: Enrolled, sync: warning, mesh: pending, health: feature.Pending, fixBegins: "Config Sync has a warning."},
		{name: "overdue", state: Enrolled, sync: warning, mesh: overdue, health: feature.Pending, fixBegins: "Mesh has not become healthy.", unhealthy: true},
		{name: "an error", state: Waiting, sync: overdue, mesh: inError, health: feature.Error, fixBegins: "Mesh is in error. Repair", unhealthy: true},
		{name: "no longer managed", state: Skipped, mesh: dropped, health: feature.Error, fixBegins: "Mesh is in error. No policy", unhealthy: true},
		{name: "the state's own fix comes first", state: Blocked, ownFix: "Grant it.", mesh: inError, health: feature.Error, fixBegins: "Grant it.", unhealthy: true},
		{name: "removed", state: Removed, mesh: inError},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			before := Record{
				State: tt.state, Fix: tt.ownFix, Health: feature.Error,
				Membership: &MembershipStatus{Name: webMember.String()},
				Features:   map[feature.Name]FeatureStatus{feature.ConfigManagement: tt.sync, feature.ServiceMesh: tt.mesh},
			}
			got := before.withOverallHealth()
			checkEqual(t, "health", got.Health, tt.health)
			checkEqual(t, "unhealthy", before.Unhealthy(), tt.unhealthy)
			checkEqual(t, "has a fix", got.Fix != "", tt.fixBegins != "")
			checkEqual(t, "the record that was given", before.Features[feature.ServiceMesh], tt.mesh)
			if !strings.HasPrefix(got.Fix, tt.fixBegins) {
				t.Errorf("the fix is %q", got.Fix)
			}
		})
	}
}

func TestAMeshOnIstiodIsWarnedOf(t *testing.T) {
	meshWith := func(notice string) MemberFeature {
		return MemberFeature{Spec: automaticMesh, State: feature.State{Health: feature.Healthy, Notice: notice}}
	}
	listed := func(notice string) edit {
		return func(in *Input) {
			in.Observed.listedSpecs = map[feature.Name]MemberFeature{feature.ServiceMesh: meshWith(notice)}
		}
	}
	named := func(in *Input) { in.Observed.Specs[feature.ServiceMesh] = meshWith(feature.IstiodNotice) }
	listFails := func(in *Input) { in.Observed.listedSpecs = nil }
	tests := []struct {
		name   string
		story  story
		warned bool
	}{
		{name: "a policy names the mesh", story: story{policies(wantsMesh), named}, warned: true},
		{name: "none does", story: story{listed(feature.IstiodNotice)}, warned: true},
		{name: "a later read fails", story: story{listed(feature.IstiodNotice), recorded, listFails}, warned: true},
		{name: "it has been moved", story: story{listed(feature.IstiodNotice), recorded, listed("")}},
	}
	for _, tt := range tests {
		warnings := purePlan(t, tt.story.input()).Record.Warnings
		checkEqual(t, tt.name, strings.Contains(strings.Join(warnings, " "), "ISTIOD, which Google ends on 2028-03-01"), tt.warned)
	}
}

func TestTheHealthOfADroppedFeature(t *testing.T) {
	dropped := story{
		policies(wantsMesh), sentAndDone, liveMesh(automaticMesh, ""), recorded, later(2 * time.Minute), meshReports(feature.Error), recorded,
		policies(""), func(in *Input) { clear(in.Observed.Specs) },
	}
	read := func(live MemberFeature) edit {
		return func(in *Input) { in.Observed.watchedSpecs = map[feature.Name]MemberFeature{feature.ServiceMesh: live} }
	}
	tests := []struct {
		name  string
		story story
		want  feature.Health
	}{
		{name: "mended", story: story{read(MemberFeature{Spec: automaticMesh, State: feature.State{Health: feature.Healthy, UpdatedAt: minute(1)}})}, want: feature.Healthy},
		{name: "it could not be read", want: feature.Error},
		{name: "its spec has been removed", story: story{read(MemberFeature{})}},
	}
	for _, tt := range tests {
		mesh := purePlan(t, slices.Concat(dropped, tt.story).input()).Record.Features[feature.ServiceMesh]
		checkEqual(t, tt.name, mesh, FeatureStatus{Outcome: Unmanaged, Health: tt.want})
	}
}

func TestAFeatureThatIsOffAndAbsentHoldsNothingUp(t *testing.T) {
	in := story{policies(wantsConfigSync, "features: {servicemesh: {management: not_installed}}")}.input()
	p := newPlanner(&in, ledger{})
	p.member = in.membership()
	checkEqual(t, "status", p.withHealth(feature.ServiceMesh, FeatureStatus{Outcome: AlreadySet}), FeatureStatus{Outcome: AlreadySet, Health: feature.Healthy, Installed: new(false)})
	checkEqual(t, "settled", p.healthyAndSettled(feature.ServiceMesh), true)
}
