package enroll

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
)

func TestPlanSteps(t *testing.T) {
	const wantsScope = "fleet: {scopes: [shop]}"
	noIssuer := membership(func(m *Membership) { m.Issuer = "" })
	createdInFleet := func(age time.Duration) edit {
		return cluster(func(c *Cluster) {
			c.FleetProject = "acme"
			c.CreatedAt = ago(age)
		})
	}
	hasContainerd := cluster(func(c *Cluster) {
		c.Containerd = feature.Spec{"privateRegistryAccessConfig": map[string]any{"enabled": true}}
	})
	// ready are the steps that can be sent now, and forecast those that have to wait.
	tests := []struct {
		name            string
		story           story
		ready, forecast []Action
		state           State
	}{
		{name: "a cluster that needs nothing", state: Enrolled},
		{name: "no policy matches", story: story{noPolicy, unregistered}, state: Skipped},
		{name: "on hold", story: story{unregistered, heldFor(time.Hour)}, state: Skipped},
		{name: "a hold has ended", story: story{unregistered, heldFor(0)}, ready: []Action{Register}, state: Waiting},
		{name: "the version is at the minimum", story: story{policies(`cluster: {minMasterVersion: "1.31"}`)}, state: Enrolled},

		{
			name:  "all else waits for the membership",
			story: story{unregistered, policies(wantsMesh, wantsScope, wantsContainerd)},
			ready: []Action{Register}, forecast: []Action{ApplySpec, Bind, UpdateContainerd}, state: Waiting,
		},
		{name: "GKE is registering it", story: story{unregistered, createdInFleet(time.Minute)}, state: Waiting},
		{name: "GKE never registered it", story: story{unregistered, createdInFleet(time.Hour)}, ready: []Action{Register}, state: Waiting},
		{name: "the membership is being created", story: story{policies(wantsMesh), membership(func(m *Membership) { m.State = "CREATING" })}, state: Waiting},
		{name: "a request with no answer is sent again", story: story{unregistered, sentWithNoAnswer}, ready: []Action{Register}, state: Waiting},
		{name: "but not under another name", story: story{unregistered, sentWithNoAnswer, policies("fleet: {membershipId: shop}")}, state: Waiting},

		{name: "no issuer is added where nothing needs one", story: story{noIssuer, policies(wantsConfigSync)}, ready: []Action{ApplySpec}, state: Waiting},
		{name: "the mesh waits for its issuer", story: story{noIssuer, policies(wantsMesh)}, ready: []Action{AddIssuer}, forecast: []Action{ApplySpec}, state: Waiting},
		{name: "a member of another kind is given no issuer", story: story{edgeMember, policies(wantsMesh)}, ready: []Action{ApplySpec}, state: Waiting},
		{
			name:  "a spec waits for the fleet's feature",
			story: story{fleetLacksMesh, policies(wantsMesh, "fleet: {enableFeatures: true}")},
			ready: []Action{EnableFeature}, forecast: []Action{ApplySpec}, state: Waiting,
		},
		{name: "one feature's trouble does not stop the others", story: story{fleetLacksMesh, policies(wantsMesh, wantsConfigSync)}, ready: []Action{ApplySpec}, state: Blocked},
		{name: "the default has what is wanted", story: story{policies(wantsMesh), meshDefault(automaticMesh)}, ready: []Action{SyncToDefault}, state: Waiting},
		{name: "onConflict is overwrite", story: story{policies(wantsMesh, "onConflict: overwrite"), liveMesh(manualMesh, "USER")}, ready: []Action{ApplySpec}, state: Waiting},
		{
			name:  "followDefaults is on",
			story: story{policies("features: {servicemesh: {}}", "followDefaults: true"), meshDefault(automaticMesh), liveMesh(manualMesh, "FLEET")},
			ready: []Action{SyncToDefault}, state: Waiting,
		},
		{name: "a write is read back", story: story{policies(wantsMesh), sentAndDone, liveMesh(automaticMesh, "")}, state: Enrolled},
		{name: "a lost write is made again", story: story{policies(wantsMesh), sentAndDone, later(90 * time.Second)}, ready: []Action{ApplySpec}, state: Waiting},
		{name: "a write that is no longer wanted could still land", story: story{policies(wantsMesh), sentWithNoAnswer, policies("")}, state: Waiting},

		{
			name:  "a feature waits for one that is not written yet",
			story: story{policies(wantsMesh, wantsConfigSync, meshFirst)},
			ready: []Action{ApplySpec}, forecast: []Action{ApplySpec}, state: Waiting,
		},
		{name: "a feature waits for one that the cluster lacks", story: story{policies(wantsConfigSync, meshFirst)}, forecast: []Action{ApplySpec}, state: Waiting},
		{
			name:  "a feature does not wait for one with only a warning",
			story: story{policies(wantsConfigSync, meshFirst), liveMesh(automaticMesh, "USER"), meshReports(feature.Warning)},
			ready: []Action{ApplySpec}, state: Waiting,
		},

		{
			name:  "a membership that we create gets defaults that no policy names",
			story: story{meshDefault(automaticMesh), unregistered, sentAndDone, registeredByUs},
			ready: []Action{SyncToDefault}, state: Waiting,
		},
		{name: "one that we adopt does not", story: story{meshDefault(automaticMesh)}, state: Enrolled},

		{name: "a scope is wanted", story: story{policies(wantsScope)}, ready: []Action{Bind}, state: Waiting},
		{name: "a scope is bound", story: story{policies(wantsScope), sentAndDone, boundByUsTo("shop")}, state: Enrolled},
		{name: "its policy drops the scope", story: story{policies(wantsScope), boundByUsTo("shop"), recorded, policies("")}, ready: []Action{Unbind}, state: Waiting},
		{name: "its policy is deleted", story: story{policies("", wantsScope), boundByUsTo("shop"), recorded, policies("")}, state: Enrolled},

		{name: "containerdConfig differs", story: story{policies(wantsContainerd)}, ready: []Action{UpdateContainerd}, state: Waiting},
		{name: "containerdConfig is read back", story: story{policies(wantsContainerd), sentAndDone, hasContainerd}, state: Enrolled},
		{name: "containerdConfig had no effect, and is not repeated", story: story{policies(wantsContainerd), sentAndDone, later(day)}, state: Blocked},
		{name: "containerdConfig got no answer", story: story{policies(wantsContainerd), sentWithNoAnswer}, state: Waiting},
		{
			name:  "containerdConfig got no answer, and the cluster is updating",
			story: story{policies(wantsContainerd), sentWithNoAnswer, later(time.Hour), clusterIs("RECONCILING")},
			state: Waiting,
		},
		{
			name:  "containerdConfig got no answer, and nothing happened",
			story: story{policies(wantsContainerd), sentWithNoAnswer, later(time.Hour)},
			ready: []Action{UpdateContainerd}, state: Waiting,
		},

		{name: "a deleted cluster's membership is deleted if it is ours", story: story{registeredByUs, clusterGone}, ready: []Action{DeleteMembership}, state: Removed},
		{name: "anyone else's is left", story: story{clusterGone}, state: Removed},
		{
			name:  "a new cluster of the same name waits until ours is deleted",
			story: story{registeredByUs, recorded, clusterRecreated},
			ready: []Action{DeleteMembership}, forecast: []Action{Register}, state: Waiting,
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			result := purePlan(t, tt.story.input())
			var forecast []Action
			for _, step := range result.Steps {
				if step.waits {
					forecast = append(forecast, step.Action)
				}
			}
			checkEqual(t, "ready steps", actionsOf(result.ready), tt.ready)
			checkEqual(t, "forecast steps", forecast, tt.forecast)
			checkEqual(t, "state", result.Record.State, tt.state)
		})
	}
}

func TestPlanNamesAndLabelsANewMembership(t *testing.T) {
	step := purePlan(t, story{unregistered}.input()).Steps[0]
	checkEqual(t, "name", step.Membership, webMember)
	checkEqual(t, "labels", step.Labels, map[string]string{"fleet-enroller-cluster-id": webID})

	step = purePlan(t, story{unregistered, namesTaken(1)}.input()).Steps[0]
	if !strings.HasPrefix(step.Membership.ID, "web-") {
		t.Errorf("when another cluster has the id, ours is %q, want web with a hash appended", step.Membership.ID)
	}
}

// These are the feature outcomes in docs/records.md.
func TestPlanOutcomes(t *testing.T) {
	synced := story{meshDefault(automaticMesh), sentAndDone, liveMesh(automaticMesh, "FLEET")}
	tests := []struct {
		name  string
		story story
		want  Outcome
	}{
		{name: "it already had the default", story: story{meshDefault(automaticMesh), liveMesh(automaticMesh, "FLEET")}, want: CoveredByDefault},
		{name: "we had Hub copy the default", story: synced, want: SyncedToDefault},
		{name: "and that is still said in a later run", story: slices.Concat(synced, story{recorded, later(day)}), want: SyncedToDefault},
		{name: "we wrote the settings", story: story{sentAndDone, liveMesh(automaticMesh, "")}, want: Applied},
		{name: "someone else's settings agree", story: story{liveMesh(automaticMesh, "")}, want: AlreadySet},
		{name: "someone else's settings differ", story: story{liveMesh(manualMesh, "")}, want: Conflict},
		{name: "not yet", story: story{sentAndDone}, want: Pending},
		{name: "not without help", story: story{fleetLacksMesh}, want: NotApplied},
		{name: "no policy names it any more", story: story{liveMesh(automaticMesh, ""), recorded, policies("")}, want: Unmanaged},
		{name: "the record is an earlier cluster's", story: story{liveMesh(automaticMesh, ""), recorded, clusterRecreated, noPolicy}, want: ""},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			in := slices.Concat(story{policies(wantsMesh)}, tt.story).input()
			checkEqual(t, "the mesh's outcome", purePlan(t, in).Record.Features[feature.ServiceMesh].Outcome, tt.want)
		})
	}
}

func TestPlanHealth(t *testing.T) {
	written := story{policies(wantsMesh), sentAndDone, liveMesh(automaticMesh, "")}
	tests := []struct {
		name     string
		story    story
		health   feature.Health
		overdue  bool
		followed bool // by the tick
	}{
		{name: "no state yet", health: feature.Pending, followed: true},
		{name: "a state from before our write", story: story{meshReports(feature.Healthy), later(time.Minute)}, health: feature.Pending, followed: true},
		{name: "healthy", story: story{recorded, later(2 * time.Minute), meshReports(feature.Healthy)}, health: feature.Healthy},
		{name: "healthy before our write, and ever since", story: story{later(-time.Hour), meshReports(feature.Healthy), later(time.Hour), recorded, later(5 * time.Minute)}, health: feature.Healthy},
		{name: "an error for 29 minutes", story: story{recorded, later(29 * time.Minute), meshReports(feature.Error)}, health: feature.Error, followed: true},
		{name: "an error for 30 minutes", story: story{recorded, later(30 * time.Minute), meshReports(feature.Error)}, health: feature.Error, overdue: true},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			result := purePlan(t, slices.Concat(written, tt.story).input())
			mesh := result.Record.Features[feature.ServiceMesh]
			checkEqual(t, "health", mesh.Health, tt.health)
			checkEqual(t, "overdue", mesh.HealthOverdue, tt.overdue)
			checkEqual(t, "followed by the tick", !result.lookAt.IsZero(), tt.followed)
			checkEqual(t, "state", result.Record.State, Enrolled)
		})
	}
}

func TestPlanLooksAgain(t *testing.T) {
	justJoined := membership(func(m *Membership) { m.CreatedAt = noon })
	tests := []struct {
		name  string
		story story
		want  time.Time
	}{
		{name: "never at an old membership"},
		{name: "at a new one after 2 minutes", story: story{justJoined}, want: fromNow(2 * time.Minute)},
		{name: "and after 10", story: story{justJoined, recorded, later(2 * time.Minute)}, want: fromNow(10 * time.Minute)},
		{name: "and then no more", story: story{justJoined, recorded, later(10 * time.Minute)}},
		{name: "when a hold ends", story: story{heldFor(time.Minute)}, want: fromNow(time.Minute)},
		{name: "every ten minutes during a long hold", story: story{heldFor(day)}, want: fromNow(10 * time.Minute)},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) { checkEqual(t, "lookAt", purePlan(t, tt.story.input()).lookAt, tt.want) })
	}
}

func TestPlanWarns(t *testing.T) {
	ownContainerd := cluster(func(c *Cluster) {
		c.Pools = []NodePool{{Name: "gpu", Containerd: feature.Spec{"privateRegistryAccessConfig": map[string]any{"enabled": false}}}}
	})
	tests := []struct {
		name  string
		story story
		want  string
	}{
		{name: "of a node pool that overrides containerdConfig", story: story{policies(wantsContainerd), ownContainerd}, want: "gpu"},
		{
			name:  "of a default that Google may apply out of order",
			story: story{policies(wantsMesh, wantsConfigSync, meshFirst), fleetDefault(feature.ConfigManagement, feature.Spec{"version": "1.20.0"})},
			want:  "default for configmanagement",
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			warnings := purePlan(t, tt.story.input()).Record.Warnings
			if len(warnings) != 1 || !strings.Contains(warnings[0], tt.want) {
				t.Errorf("warnings = %q, want one that names %q", warnings, tt.want)
			}
		})
	}
}
