package rollout

import (
	"maps"
	"slices"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/policy"
)

// State is all that the rollouts know. It is stored as one document, so that the places for a write
// that carries several policies' changes are given together or not at all.
type State struct {
	// Rollouts holds the open rollouts, by policy.
	Rollouts map[string]Rollout `json:"rollouts,omitempty"`
	// Reports holds the latest report of each cluster that asks, lacks a revision or has failed, by
	// record id. Their watches are in Places.
	Reports map[string]Filed `json:"reports,omitempty"`
	// Places is in order of number.
	Places   []Place   `json:"places,omitempty"`
	Failures []Failure `json:"failures,omitempty"`
	Trials   []Trial   `json:"trials,omitempty"`
	// LastNumber is that of the latest place.
	LastNumber int64 `json:"lastNumber,omitempty"`
}

// Rollout is one policy's open rollout.
type Rollout struct {
	// Revision is the policy's live one, and StartedAt when the rollout began or last took on another.
	Revision  int64     `json:"revision"`
	StartedAt time.Time `json:"startedAt"`
	// Waves holds how far each change has got, by its stage, field and value.
	Waves map[string]Wave `json:"waves,omitempty"`
	// GatherUntil holds the first wave back while a scan is still finding clusters, so that they go in order.
	GatherUntil time.Time `json:"gatherUntil,omitzero"`
	// Halted says that it gives no places but remedies.
	Halted bool `json:"halted,omitempty"`
	// MovedAt is when it last got further, and is zero while it has a good reason not to.
	MovedAt time.Time `json:"movedAt,omitzero"`
	// AlertedAt is when it was last called stalled.
	AlertedAt time.Time `json:"alertedAt,omitzero"`
	// Defaults holds the Setting of each change from a fleet default that it has had, if the policy has stages.
	Defaults []string `json:"defaults,omitempty"`
	// AskedAmong is the StagesDigest with which clusters were last sent for to say their stage, at AskedAt.
	AskedAmong string    `json:"askedAmong,omitempty"`
	AskedAt    time.Time `json:"askedAt,omitzero"`
}

// Policy is what the rollouts need to know of a policy.
type Policy struct {
	Revision int64
	// Text digests the live revision, which went live at LiveAt.
	Text     string
	LiveAt   time.Time
	Enforced bool
	// SavedAt is when someone last saved the policy, even if only its rollout block changed.
	SavedAt time.Time
	// ResumedAt is when someone last resumed it during a halt.
	ResumedAt time.Time
	// EditPending says that an edit is waiting to go live.
	EditPending bool
	// Scanning says that the clusters which the live revision changes are still being found.
	Scanning bool
	// Open says that its status shows a rollout that is not complete.
	Open     bool
	Settings policy.Rollout

	// Invalid says that its latest edit cannot go live.
	Invalid bool
	// Works says that the live revision is known to be healthy on some cluster, or has left none out.
	// InDoubt says that it has failed on some cluster, even if that is gone, or that it has clusters and its rollout has closed.
	Works, InDoubt bool
	// Unreadable counts the projects and folders that the last scan of its clusters could not read.
	Unreadable   int
	StageResults StageResults
	// Approved names the stages that have an approval for the rollout that is open.
	Approved []string
}

func (s State) clone() State {
	rollouts := make(map[string]Rollout, len(s.Rollouts))
	for id, r := range s.Rollouts {
		r.Waves = maps.Clone(r.Waves)
		rollouts[id] = r
	}
	reports := make(map[string]Filed, len(s.Reports))
	maps.Copy(reports, s.Reports)
	return State{Rollouts: rollouts, Reports: reports, Places: slices.Clone(s.Places), Failures: slices.Clone(s.Failures), Trials: slices.Clone(s.Trials), LastNumber: s.LastNumber}
}

// Concerned returns the policies that Next has to be told of, when it is given these reports.
// It has to be told of those that are Ahead of them too.
func (s State) Concerned(reports []Filed) []string {
	found := map[string]bool{}
	add := func(ids ...string) {
		for _, id := range ids {
			found[id] = true
		}
	}
	addAsks := func(r Report) {
		add(r.Policies...)
		for _, ask := range r.Asks {
			add(ask.Changes.Policies()...)
		}
	}
	add(slices.Collect(maps.Keys(s.Rollouts))...)
	for _, f := range s.Failures {
		add(f.Changes.Policies()...)
	}
	for _, filed := range s.Reports {
		addAsks(filed.Report)
	}
	for _, p := range s.Places {
		add(p.Changes.Policies()...)
	}
	for _, filed := range reports {
		addAsks(filed.Report)
		before := s.Reports[filed.Cluster.Record].Report
		if !before.LacksTheSame(filed.Report) {
			add(slices.Collect(maps.Keys(before.Lacks))...)
			add(slices.Collect(maps.Keys(filed.Report.Lacks))...)
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// GatesDigest changes when a cluster gains or loses a place that it may write under, and when the
// failures, the halts, the restoring or the clusters that ask change. A place's mere progress leaves it the same.
func (s State) GatesDigest() string {
	type placeSeen struct {
		Number         int64
		Allows, Lapsed bool
	}
	var places []placeSeen
	for _, p := range s.Places {
		places = append(places, placeSeen{Number: p.Number, Allows: p.allowsWrites(), Lapsed: p.Progress == Lapsed})
	}
	failures := slices.Clone(s.Failures)
	for i := range failures {
		failures[i].SentForAt = time.Time{}
	}
	halted := map[string]bool{}
	for id, r := range s.Rollouts {
		if r.Halted {
			halted[id] = true
		}
	}
	var asking []string
	for _, id := range slices.Sorted(maps.Keys(s.Reports)) {
		if len(s.Reports[id].Report.Asks) > 0 {
			asking = append(asking, id)
		}
	}
	return feature.Digest(places, append([]Failure{}, failures...), halted, asking, s.restoringDigest())
}
