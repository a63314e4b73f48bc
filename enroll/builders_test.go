package enroll

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/policy"
)

// noon is the time in every table. ago and fromNow count from it.
var noon = time.Date(2026, time.January, 5, 12, 0, 0, 0, time.UTC)

func ago(d time.Duration) time.Time     { return noon.Add(-d) }
func fromNow(d time.Duration) time.Time { return noon.Add(d) }

const day = 24 * time.Hour

func noJitter() float64 { return 0 }

// The cluster that the tables are about.
var (
	acme      = Project{ID: "acme", Number: "200"}
	web       = ClusterName{Project: "acme", Location: "us-east1", Name: "web"}
	webMember = MembershipName{Fleet: "acme", Location: "us-east1", ID: "web"}
)

const webID = "web-id"

// Parts of policies, and the mesh's specs.
const (
	wantsMesh       = "features: {servicemesh: {management: automatic}}"
	wantsConfigSync = "features: {configmanagement: {configSync: {git: {syncRepo: 'https://git.example/acme/config', secretType: none}}}}"
	wantsContainerd = "cluster: {allowNodeRecreation: true, containerdConfig: {privateRegistryAccessConfig: {enabled: true}}}"
	meshFirst       = "after: {configmanagement: servicemesh}"
)

var (
	automaticMesh = feature.Spec{"management": "MANAGEMENT_AUTOMATIC"}
	manualMesh    = feature.Spec{"management": "MANAGEMENT_MANUAL"}
)

// story is what makes an input differ from the usual one. Its edits are made in order.
type story []edit

type edit = func(*Input)

// input starts from a cluster that needs nothing. It has run for a day, someone else registered it in its
// own project's fleet, and it matches one policy that asks for no more. The fleet has every feature, and no default.
func (s story) input() Input {
	in := Input{
		Target: Target{Cluster: web},
		Now:    noon,
		Observed: Observed{
			Project:     acme,
			Fleet:       acme,
			Cluster:     &Cluster{Name: web, ID: webID, Status: "RUNNING", CreatedAt: ago(day), MasterVersion: "1.31.2-gke.100", WorkloadPool: "acme.svc.id.goog"},
			Memberships: []*Membership{membershipNamed("web")},
			Features:    map[feature.Name]FleetFeature{},
			Specs:       map[feature.Name]MemberFeature{},
		},
	}
	for _, def := range feature.All {
		in.Observed.Features[def.Name] = FleetFeature{State: "ACTIVE"}
	}
	policies("")(&in)
	for _, change := range s {
		change(&in)
	}
	return in
}

func membershipNamed(id string) *Membership {
	name := webMember
	name.ID = id
	return &Membership{Name: name, UniqueID: id + "-uid", Kind: "gke", Link: web, Issuer: web.issuer(), State: "READY", CreatedAt: ago(time.Hour)}
}

// Edits of the policies.

// policies replaces the enforced policies. Each text is YAML, without mode and match.
func policies(texts ...string) edit {
	return func(in *Input) {
		in.Selection.Enforced = parsePolicies("policy", texts)
		in.Desired = policy.Layer(in.Selection.Enforced, in.Subject(), policy.Sources{})
	}
}

func noPolicy(in *Input) { policies()(in) }

func dryRunPolicies(texts ...string) edit {
	return func(in *Input) { in.Selection.DryRun = parsePolicies("trial", texts) }
}

// frozenPolicy adds one that was enforced, and is now a dry run. It must come after policies.
func frozenPolicy(text string) edit {
	return func(in *Input) {
		in.Selection.Frozen = parsePolicies("frozen", []string{"priority: 9\n" + text})
		in.Desired = in.Selection.layer(in.Subject(), policy.Sources{})
	}
}

// parsePolicies names the policies prefix-1, prefix-2 and so on.
func parsePolicies(prefix string, texts []string) []*policy.Policy {
	var parsed []*policy.Policy
	for i, text := range texts {
		doc, err := policy.Decode("mode: enforce\nmatch: {all: true}\n" + text)
		if err != nil {
			panic(err)
		}
		p, report := policy.Parse(fmt.Sprintf("%s-%d", prefix, i+1), doc.(map[string]any), policy.Sources{})
		if !report.Valid() {
			panic(fmt.Sprintf("policy %q: %v", text, report.Errors))
		}
		parsed = append(parsed, p)
	}
	return parsed
}

func policiesSayWait(reason Reason) edit {
	return func(in *Input) {
		in.Selection.Wait = &Wait{Reason: reason, Message: "Wait.", Fix: "See the policy's status."}
	}
}

// Edits of the deployment.

func allowedFleets(fleets Fleets) edit { return func(in *Input) { in.Fleets = fleets } }

// allowedSources must come after policies.
func allowedSources(prefixes string) edit {
	return func(in *Input) {
		sources, err := policy.ParseSources(prefixes)
		if err != nil {
			panic(err)
		}
		in.Desired = policy.Layer(in.Selection.Enforced, in.Subject(), sources)
	}
}

func heldFor(d time.Duration) edit {
	return func(in *Input) { in.Hold = Hold{Until: in.Now.Add(d), Reason: "debugging"} }
}

// Edits of what Google has.

func cluster(change func(*Cluster)) edit { return func(in *Input) { change(in.Observed.Cluster) } }

func clusterIs(status string) edit { return cluster(func(c *Cluster) { c.Status = status }) }

func clusterGone(in *Input) { in.Observed.Cluster = nil }

// clusterRecreated puts a new cluster of the same name in its place.
func clusterRecreated(in *Input) {
	in.Observed.Cluster.ID = "second-id"
	in.Observed.Cluster.CreatedAt = in.Now
}

// edgeMember makes the target a member that is not a GKE cluster.
func edgeMember(in *Input) {
	in.Target = Target{Member: webMember}
	in.Observed.Cluster = nil
	in.Observed.Memberships = []*Membership{{Name: webMember, UniqueID: "edge-uid", Kind: "edge", State: "READY", CreatedAt: ago(day)}}
}

func membership(change func(*Membership)) edit {
	return func(in *Input) { change(in.Observed.Memberships[0]) }
}

func unregistered(in *Input) { in.Observed.Memberships = nil }

func registeredByUs(in *Input) {
	m := membershipNamed("web")
	m.Labels = map[string]string{OwnerLabel: webID}
	in.Observed.Memberships = []*Membership{m}
}

func alsoRegisteredAs(id string) edit {
	return func(in *Input) { in.Observed.Memberships = append(in.Observed.Memberships, membershipNamed(id)) }
}

// namesTaken gives other clusters the first n names that a new membership could have.
func namesTaken(n int) edit {
	return func(in *Input) { in.Observed.Taken = in.candidateNames()[:n] }
}

func fleetIs(id string) edit { return func(in *Input) { in.Observed.Fleet = Project{ID: id} } }

func fleetLacksMesh(in *Input) { delete(in.Observed.Features, feature.ServiceMesh) }

func fleetDefault(name feature.Name, spec feature.Spec) edit {
	return func(in *Input) { in.Observed.Features[name] = FleetFeature{State: "ACTIVE", Default: spec.Clone()} }
}

func meshDefault(spec feature.Spec) edit { return fleetDefault(feature.ServiceMesh, spec) }

func liveSpec(name feature.Name, spec feature.Spec, origin string) edit {
	return func(in *Input) { in.Observed.Specs[name] = MemberFeature{Spec: spec.Clone(), Origin: origin} }
}

func liveMesh(spec feature.Spec, origin string) edit {
	return liveSpec(feature.ServiceMesh, spec, origin)
}

func meshReports(health feature.Health) edit {
	return func(in *Input) {
		mesh := in.Observed.Specs[feature.ServiceMesh]
		mesh.State = feature.State{Health: health, UpdatedAt: in.Now}
		in.Observed.Specs[feature.ServiceMesh] = mesh
	}
}

func boundByUsTo(scope string) edit {
	return func(in *Input) {
		in.Observed.Bindings = []Binding{{ID: "enroller-" + scope, Scope: scope, State: "READY", Labels: map[string]string{OwnerLabel: webID}}}
	}
}

// Edits of the record, as earlier runs would have left it.

func later(d time.Duration) edit { return func(in *Input) { in.Now = in.Now.Add(d) } }

// recorded is a run that planned, and sent nothing.
func recorded(in *Input) { in.Last = Plan(*in).Record }

// sentAndThen is a run that sent each step that was ready. What Google has does not change.
func sentAndThen(answer func(attempt, time.Time) attempt) edit {
	return func(in *Input) {
		result := Plan(*in)
		l := ledgerOf(result.Record)
		for _, step := range result.ready {
			l.noteSending(step, in.Now, newRequestID)
			l.Attempts[step.key()] = answer(l.Attempts[step.key()], in.Now)
		}
		in.Last = l.into(result.Record)
	}
}

var (
	sentWithNoAnswer = sentAndThen(func(a attempt, _ time.Time) attempt { return a })
	sentAndDone      = sentAndThen(func(a attempt, now time.Time) attempt { return a.accepted(someOperation).finished(now) })
)

// Steps and attempts.

var (
	someOperation = Operation{Name: "operation-1", API: "gkehub/v2"}
	applyMesh     = Step{Action: ApplySpec, Feature: feature.ServiceMesh, Resource: "web/servicemesh", Summary: "apply servicemesh", Spec: automaticMesh}
	applyManual   = Step{Action: ApplySpec, Feature: feature.ServiceMesh, Resource: "web/servicemesh", Summary: "apply servicemesh", Spec: manualMesh}
)

func newRequestID() string { return "new-id" }

// attemptThatIs returns a first attempt at applyMesh which is in the given phase at noon.
func attemptThatIs(p phase) attempt {
	a := attempt{Digest: applyMesh.digest(), Step: applyMesh.brief(), StartedAt: ago(time.Minute)}
	switch p {
	case notSent:
		return attempt{}
	case unanswered:
		a.RequestID = "first-id"
		a.Unanswered = true
	case timedOut:
		a.RequestID = "first-id"
		a.Unanswered = true
		a.StartedAt = ago(10 * time.Minute)
	case running:
		a.RequestID = "first-id"
		a.Operation = &someOperation
	case readingBack:
		a.DoneAt = ago(time.Second)
	case lost:
		a.StartedAt = ago(10 * time.Minute)
		a.DoneAt = ago(9 * time.Minute)
	case failed:
		a.Problem = retryIn(time.Hour, SpecRejected)
		a.Failures = 1
		a.FailingSince = a.StartedAt
	}
	return a
}

func (p phase) String() string {
	return [...]string{notSent: "notSent", unanswered: "unanswered", timedOut: "timedOut", running: "running", readingBack: "readingBack", lost: "lost", failed: "failed"}[p]
}

// Problems.

// problemOf returns a problem whose message and fix name its reason.
func problemOf(reason Reason) *problem {
	return newProblem(reason, "%s happened.", reason).withFix("Fix %s.", reason)
}

func problemsOf(reasons ...Reason) []*problem {
	var problems []*problem
	for _, reason := range reasons {
		problems = append(problems, problemOf(reason))
	}
	return problems
}

func retryIn(d time.Duration, reason Reason) *problem {
	p := problemOf(reason)
	p.RetryAt = fromNow(d)
	return p
}

func reasonOf(p *problem) Reason {
	if p == nil {
		return ""
	}
	return p.Reason
}

// Checks.

// checkEqual takes a nil slice or map and an empty one for equal.
func checkEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmp.AllowUnexported(Step{}, problem{})); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// purePlan is Plan, with a check that it leaves its input as it was.
func purePlan(t *testing.T, in Input) Result {
	t.Helper()
	snapshot := func() string {
		text, err := json.MarshalIndent([]any{in.Fleets, in.Desired, in.Observed, in.Last, in.Selection.Revisions, in.Selection.Warnings}, "", " ")
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	before := snapshot()
	result := Plan(in)
	checkEqual(t, "the input after Plan", snapshot(), before)
	return result
}

func actionsOf(steps []Step) []Action {
	var actions []Action
	for _, step := range steps {
		actions = append(actions, step.Action)
	}
	return actions
}
