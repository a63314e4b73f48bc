package smoke

import (
	"fmt"
	"slices"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// Verdict is how one point came out.
type Verdict string

// The verdicts. Observed is for a point where the product copes with any answer.
const (
	Holds      Verdict = "holds"
	Differs    Verdict = "differs"
	Observed   Verdict = "observed"
	NotChecked Verdict = "not checked"
)

// Result is one point's verdict, with what was seen or why nothing was.
type Result struct {
	Point string `json:"point"`
	// Feature is set for a point that is tried once for each enabled feature.
	Feature feature.Name `json:"feature,omitempty"`
	Verdict Verdict      `json:"verdict"`
	Detail  string       `json:"detail"`
}

// point is something to find out. Its text is part of the JSON output.
type point string

const (
	readsMembership point = "the function's reads show the membership"
	partialResponse point = "a fields mask narrows a response"
	otherMaskForms  point = "whether a mask header takes slashes and parentheses"
	replay          point = "a repeated requestId replays the registration"
	fillsFleet      point = "Hub registration fills cluster.fleet"
	secondMember    point = "a second registration fails with code 6"

	inherits       point = "whether a late member inherits a default"
	v2Inherited    point = "the v2 list shows an inherited entry"
	copiesDefault  point = "origin FLEET copies the default"
	mergesByKey    point = "a v1 write leaves other members alone"
	v2Written      point = "the v2 list shows an entry written through v1"
	readLag        point = "how long reads lag a write"
	explicitOrigin point = "an explicit write does not have origin FLEET"
	v1Written      point = "v1 shows an entry written through v2"
	stateFollows   point = "the state comes to show what the spec asks for"
	stateAdvances  point = "state.updateTime advances after a write"
	removes        point = "deleting a member's entry removes it"

	serverFills point = "the server fills in the Config Sync version"
	dropsFalse  point = "whether a false field is read back"
	explicitOff point = "how configSync.enabled: false reads back"
)

// The points, in the order of the report.
var (
	membershipPoints = []point{readsMembership, partialResponse, otherMaskForms, replay, fillsFleet, secondMember}
	defaultPoints    = []point{inherits, v2Inherited, copiesDefault, mergesByKey, v2Written}
	writePoints      = []point{readLag, explicitOrigin, v1Written, stateFollows, stateAdvances, removes}
	configSyncPoints = []point{serverFills, dropsFalse, explicitOff}
)

func pointsOf(def *feature.Definition) []point {
	if def.Name == feature.ConfigManagement {
		return slices.Concat(defaultPoints, writePoints, configSyncPoints)
	}
	return slices.Concat(defaultPoints, writePoints)
}

// beyondReach are the points that cannot be tried safely, each with the reason.
var beyondReach = []struct{ point, why string }{
	{point: "a membership outlives its cluster", why: "It needs the cluster to be deleted."},
	{point: "which cluster statuses allow registration", why: "It needs a cluster in each status."},
	{point: "whether Hub refuses a lightweight member's features", why: "It needs a cluster that GKE has registered."},
	{point: "editing a default leaves members as they are", why: "It needs a fleet default to be changed."},
	{point: "whether writes for different members contend", why: "It needs writes to another member."},
	{point: "the error for a full fleet", why: "It needs the fleet's quota to be used up."},
	{point: "whether the regional quota is for each region", why: "It needs the fleet's quota to be used up."},
	{point: "an unreachable region shows in a list", why: "It needs an outage."},
	{point: "a member's edit reaches the function", why: "It needs a deployment's log sink."},
	{point: "the module's permissions are enough", why: "This test runs with your credentials, not the function's."},
}

// subject is a point, for one feature or for none.
type subject struct {
	point   point
	feature feature.Name
}

func (p point) alone() subject { return subject{point: p} }

func (p point) of(def *feature.Definition) subject { return subject{point: p, feature: def.Name} }

func (t *Test) note(s subject, verdict Verdict, format string, args ...any) {
	t.results[s] = Result{Point: string(s.point), Feature: s.feature, Verdict: verdict, Detail: fmt.Sprintf(format, args...)}
}

func (t *Test) judge(s subject, holds bool, format string, args ...any) {
	verdict := Differs
	if holds {
		verdict = Holds
	}
	t.note(s, verdict, format, args...)
}

// skip says why a feature's points were not tried. One that has a verdict keeps it.
func (t *Test) skip(def *feature.Definition, why string, points ...point) {
	for _, p := range points {
		if _, tried := t.results[p.of(def)]; !tried {
			t.note(p.of(def), NotChecked, "%s", why)
		}
	}
}

// allResults lists every point, tried or not.
func (t *Test) allResults() []Result {
	var all []Result
	add := func(s subject) {
		if _, reached := t.results[s]; !reached {
			t.note(s, NotChecked, "An error or an interruption came first.")
		}
		all = append(all, t.results[s])
	}
	for _, p := range membershipPoints {
		add(p.alone())
	}
	for _, def := range feature.All {
		for _, p := range pointsOf(def) {
			add(p.of(def))
		}
	}
	for _, left := range beyondReach {
		all = append(all, Result{Point: left.point, Verdict: NotChecked, Detail: left.why})
	}
	return all
}
