package enroll

import (
	"context"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// readLog stands in for Google, the policies and the clock. It answers from an Input, and notes each read.
type readLog struct {
	Clock
	world Input
	reads []string
}

func (r *readLog) Now() time.Time             { return r.world.Now }
func (r *readLog) UsesFolders() bool          { return false }
func (r *readLog) Select(Candidate) Selection { return r.world.Selection }

func (r *readLog) note(read string) { r.reads = append(r.reads, read) }

func (r *readLog) noteList(list string, fresh bool) {
	if fresh {
		r.note("fresh " + list)
	} else {
		r.note("cached " + list)
	}
}

func (r *readLog) Project(_ context.Context, ref string, _ bool) (Project, error) {
	if acme.Is(ref) {
		return acme, nil
	}
	r.note("project " + ref)
	return Project{ID: ref}, nil
}

func (r *readLog) Cluster(context.Context, ClusterName) (*Cluster, error) {
	return r.world.Observed.Cluster, nil
}

func (r *readLog) Membership(_ context.Context, name MembershipName) (*Membership, error) {
	r.note("membership " + name.ID)
	for _, m := range r.world.Observed.Memberships {
		if m.Name == name {
			return m, nil
		}
	}
	return nil, nil
}

func (r *readLog) Roster(_ context.Context, _ string, fresh bool) (*Roster, error) {
	r.noteList("roster", fresh)
	var all []Membership
	for _, m := range r.world.Observed.Memberships {
		all = append(all, *m)
	}
	return NewRoster(all), nil
}

func (r *readLog) FleetFeatures(_ context.Context, _ string, fresh bool) (map[feature.Name]FleetFeature, error) {
	r.noteList("features", fresh)
	return maps.Clone(r.world.Observed.Features), nil
}

func (r *readLog) MemberFeatures(context.Context, MembershipName) (map[feature.Name]MemberFeature, error) {
	r.note("specs")
	return r.world.Observed.Specs, nil
}

func (r *readLog) MemberFeatureV1(_ context.Context, _ MembershipName, name feature.Name) (MemberFeature, error) {
	r.note("v1 " + string(name))
	return r.world.Observed.Specs[name], nil
}

func (r *readLog) Bindings(context.Context, MembershipName) ([]Binding, error) {
	r.note("bindings")
	return r.world.Observed.Bindings, nil
}

// assess observes and plans in a story's world. It returns the reads, but for those of the cluster and its project.
func assess(t *testing.T, s story) (*Assessment, []string) {
	t.Helper()
	world := s.input()
	log := &readLog{world: world}
	assessor := Assessor{Cloud: log, Clock: log, Fleets: world.Fleets}
	assessment, err := assessor.Assess(t.Context(), log, world.Target, world.Last, world.Hold)
	if err != nil {
		t.Fatal(err)
	}
	return assessment, log.reads
}

func TestWhatIsRead(t *testing.T) {
	justRegistered := story{unregistered, policies(wantsMesh), sentAndDone, registeredByUs}
	tests := []struct {
		name  string
		story story
		want  []string
	}{
		{name: "nothing when no policy matches", story: story{recorded, noPolicy}},
		{name: "nothing on hold", story: story{policies(wantsMesh), heldFor(time.Hour)}},
		{name: "nothing while the cluster is being created", story: story{policies(wantsMesh, "fleet: {project: central}"), clusterIs("PROVISIONING")}},
		{name: "nothing while the policies say to wait", story: story{policies(wantsMesh), policiesSayWait(PolicyInvalid)}},
		{name: "nothing when no fleet is chosen", story: story{unregistered, allowedFleets(Fleets{"central": {"projects/acme"}})}},
		{
			name:  "nothing in a fleet that the cluster may not join",
			story: story{policies(wantsMesh, "fleet: {project: central}")},
			want:  []string{"project central"},
		},
		{name: "only the recorded membership of a cluster that is gone", story: story{policies(wantsMesh), recorded, clusterGone}, want: []string{"membership web"}},
		{name: "an earlier cluster's membership, though no policy matches", story: story{registeredByUs, recorded, clusterRecreated, noPolicy}, want: []string{"membership web"}},

		{name: "a membership that the cached roster lists is read again", want: []string{"cached roster", "membership web", "specs"}},
		{name: "a known membership is read once, and the roster for duplicates", story: story{recorded}, want: []string{"membership web", "cached roster", "specs"}},
		{name: "no roster for a member of another kind", story: story{edgeMember}, want: []string{"membership web", "specs"}},
		{name: "bindings where a policy has scopes", story: story{policies("fleet: {scopes: [shop]}")}, want: []string{"cached roster", "membership web", "bindings", "specs"}},

		{
			name:  "fresh defaults and the specs where a policy has features",
			story: story{policies(wantsMesh), liveMesh(automaticMesh, "")},
			want:  []string{"cached roster", "membership web", "fresh features", "specs"},
		},
		{
			name:  "v1 too where v2 shows no spec",
			story: story{policies(wantsMesh)},
			want:  []string{"cached roster", "membership web", "fresh features", "specs", "v1 servicemesh"},
		},
		{
			name:  "the spec of a feature that is only waited for",
			story: story{policies(wantsConfigSync, meshFirst)},
			want:  []string{"cached roster", "membership web", "fresh features", "specs", "v1 configmanagement", "v1 servicemesh"},
		},
		{
			name:  "v1 is not asked about a feature that the fleet lacks",
			story: story{policies(wantsMesh), fleetLacksMesh},
			want:  []string{"cached roster", "membership web", "fresh features", "specs"},
		},

		{name: "caches will do for registering", story: story{unregistered, policies(wantsMesh)}, want: []string{"cached roster", "cached features"}},
		{
			name:  "but not for a verdict against a feature",
			story: story{unregistered, policies(wantsMesh), fleetLacksMesh},
			want:  []string{"cached roster", "cached features", "fresh features"},
		},
		{
			name:  "a fresh roster when registering has not worked",
			story: story{unregistered, sentWithNoAnswer},
			want:  []string{"membership web", "fresh roster", "cached features"},
		},
		{name: "no roster and no v1 for a membership that we just made", story: justRegistered, want: []string{"membership web", "cached features", "specs"}},
		{
			name:  "a cache never decides an overwrite",
			story: slices.Concat(justRegistered, story{liveMesh(manualMesh, "FLEET")}),
			want:  []string{"membership web", "cached features", "specs", "fresh features"},
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, reads := assess(t, tt.story)
			checkEqual(t, "reads", reads, tt.want)
		})
	}
}

func TestNeededReadBack(t *testing.T) {
	done := func(action Action) attempt { return attempt{Step: Step{Action: action}, DoneAt: noon} }
	failing := func(times int) attempt {
		return attempt{Step: applyMesh, Problem: problemOf(APIError), Failures: times}
	}
	tests := []struct {
		name     string
		attempts map[attemptKey]attempt
		want     readBackKind
	}{
		{name: "only specs were written", attempts: map[attemptKey]attempt{"a": done(ApplySpec), "b": done(SyncToDefault)}, want: readMemberSpecs},
		{name: "something else was too", attempts: map[attemptKey]attempt{"a": done(ApplySpec), "b": done(Bind)}, want: readFleetSide},
		{name: "a spec failed once", attempts: map[attemptKey]attempt{"a": failing(1)}, want: readMemberSpecs},
		{name: "a spec keeps failing", attempts: map[attemptKey]attempt{"a": failing(2)}, want: readFleetSide},
		{name: "containerdConfig is done", attempts: map[attemptKey]attempt{"a": done(ApplySpec), "b": done(UpdateContainerd)}, want: readCluster},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			in := story{}.input()
			checkEqual(t, "read-back", in.neededReadBack(ledger{Attempts: tt.attempts}), tt.want)
		})
	}
	t.Run("no specs have been read yet", func(t *testing.T) {
		in := Input{Now: noon}
		checkEqual(t, "read-back", in.neededReadBack(ledger{}), readFleetSide)
	})
}
