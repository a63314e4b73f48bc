package revision

import (
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/internal/store"
)

func TestTreatmentOfNew(t *testing.T) {
	tests := []struct {
		name    string
		cluster newCluster
		want    treatment
	}{
		{name: "the live revisions have completed", cluster: newCluster{hasTrusted: true}, want: giveLive},
		{name: "and a latecomer has since halted them", cluster: newCluster{hasTrusted: true, halted: true}, want: giveLive},
		{name: "an edit is rolling out", cluster: newCluster{hasTrusted: true, liveIsAhead: true}, want: giveOlder},
		{name: "an edit has halted", cluster: newCluster{hasTrusted: true, liveIsAhead: true, halted: true}, want: giveOlder},
		{name: "nothing has completed", want: giveLive},
		{name: "nothing has completed, and the live ones are paused", cluster: newCluster{paused: true}, want: giveLive},
		{name: "nothing has completed, and the live ones are halted", cluster: newCluster{halted: true}, want: awaitEndOfHalt},
		{name: "it is not taken back from a later revision", cluster: newCluster{hasTrusted: true, liveIsAhead: true, hasLater: true}, want: askForPlace},
		{name: "it is blocked, and the edit may be its fix", cluster: newCluster{hasTrusted: true, liveIsAhead: true, neededPerson: true}, want: askForPlace},
		{name: "but not a halted edit", cluster: newCluster{hasTrusted: true, liveIsAhead: true, neededPerson: true, halted: true}, want: giveOlder},
		{name: "nor a paused one", cluster: newCluster{hasTrusted: true, liveIsAhead: true, neededPerson: true, paused: true}, want: giveOlder},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) { same(t, "the treatment", treatmentOfNew(tt.cluster), tt.want) })
	}
}

func TestTrustedSets(t *testing.T) {
	type set = map[string]int64
	var always, still time.Time
	live := func(revision int64, from, until time.Time) store.Milestone {
		return store.Milestone{Revision: revision, LiveFrom: from, LiveUntil: until}
	}
	completed := func(milestones ...store.Milestone) history { return history{trusted: milestones} }
	// want is the latest set, which is the one that a new cluster gets.
	tests := []struct {
		name string
		a, b history
		want set
	}{
		{
			name: "one policy is being edited",
			a:    completed(live(1, always, hoursAgo(5)), live(2, hoursAgo(5), hoursAgo(1))), b: completed(live(7, always, still)),
			want: set{"a": 2, "b": 7},
		},
		{
			name: "a later edit of another has completed, but was never live with the trusted one",
			a:    completed(live(1, always, hoursAgo(5))), b: completed(live(7, always, hoursAgo(2)), live(8, hoursAgo(2), still)),
			want: set{"a": 1, "b": 7},
		},
		{
			name: "an earlier edit of another was",
			a:    completed(live(1, always, hoursAgo(1))), b: completed(live(7, always, hoursAgo(2)), live(8, hoursAgo(2), still)),
			want: set{"a": 1, "b": 8},
		},
		{
			name: "half of one push is no set",
			a:    completed(live(1, always, noon.Add(time.Second))), b: completed(live(7, always, noon), live(8, noon, still)),
			want: set{"a": 1, "b": 7},
		},
		{
			name: "going back for one lands in another's abandoned edit",
			a:    completed(live(1, always, hoursAgo(3))), b: completed(live(7, always, hoursAgo(4)), live(9, hoursAgo(2), still)),
			want: set{"a": 1, "b": 7},
		},
		{
			name: "a policy's first revision is left out",
			a:    history{firstLiveAt: hoursAgo(1)}, b: completed(live(7, always, still)),
			want: set{"a": 0, "b": 7},
		},
		{name: "an old policy has never completed", b: completed(live(7, always, hoursAgo(1)))},
		{name: "the completed revisions were never live together", a: completed(live(1, always, hoursAgo(5))), b: completed(live(8, hoursAgo(2), still))},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var latest set
			if sets := trustedSets(map[string]history{"a": tt.a, "b": tt.b}); len(sets) > 0 {
				latest = sets[0]
			}
			same(t, "the latest set", latest, tt.want)
		})
	}
}
