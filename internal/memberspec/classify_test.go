package memberspec

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fleet-enroller/enroller/internal/feature"
)

var classNames = map[Class]string{Absent: "absent", Inherits: "inherits", Ours: "ours", Theirs: "theirs"}

// This is the first table under "When a feature is written" in docs/architecture.md.
func TestClassify(t *testing.T) {
	oldDefault, newDefault := settings{repo: "old"}, settings{repo: "new"}
	prod, staging := settings{dir: "prod"}, settings{dir: "staging"}
	tests := []struct {
		name  string
		given given
		want  Class
	}{
		{
			name:  "absent: there is no spec",
			given: given{fleetDefault: newDefault, origin: "FLEET", memory: weWrote(landed(prod, nil))},
			want:  Absent,
		},
		{
			name:  "inherits: its origin is the fleet",
			given: given{fleetDefault: newDefault, live: oldDefault, origin: "FLEET"},
			want:  Inherits,
		},
		{
			name:  "inherits: its origin is the fleet, out of sync",
			given: given{fleetDefault: newDefault, live: oldDefault, origin: "FLEET_OUT_OF_SYNC"},
			want:  Inherits,
		},
		{
			name:  "inherits: its origin is blank, and L equals D",
			given: given{fleetDefault: newDefault, live: newDefault},
			want:  Inherits,
		},
		{
			name:  "inherits: its origin is blank, and L equals D but for what the server fills in",
			given: given{fleetDefault: newDefault, live: settings{repo: "new", branch: "master", version: "1.20.0"}},
			want:  Inherits,
		},
		{
			name:  "inherits: its origin is blank, and L is as we last saw it inherit",
			given: given{fleetDefault: newDefault, live: oldDefault, memory: sawInherit(oldDefault)},
			want:  Inherits,
		},
		{
			name:  "inherits: its origin is blank, and only the version has moved since",
			given: given{fleetDefault: newDefault, live: settings{repo: "old", version: "1.21.0"}, memory: sawInherit(oldDefault)},
			want:  Inherits,
		},
		{
			name:  "inherits: our sync copied a default that has changed since",
			given: given{fleetDefault: newDefault, live: oldDefault, memory: weWrote(sentSync(oldDefault))},
			want:  Inherits,
		},
		{
			name:  "inherits: a default that has changed since landed late on top of our write",
			given: given{fleetDefault: newDefault, live: oldDefault, memory: weWrote(landed(prod, oldDefault)), mayGetLateDefault: true},
			want:  Inherits,
		},
		{
			name:  "inherits comes before ours",
			given: given{fleetDefault: prod, live: prod, memory: weWrote(landed(prod, nil))},
			want:  Inherits,
		},
		{
			name:  "ours: the fields that we set hold a write of ours",
			given: given{live: prod, memory: weWrote(landed(prod, nil))},
			want:  Ours,
		},
		{
			name:  "ours: the write is read back for the first time",
			given: given{live: prod, memory: weWrote(sent(prod, nil))},
			want:  Ours,
		},
		{
			name:  "ours: someone added another field",
			given: given{live: settings{dir: "prod", proxy: "squid"}, memory: weWrote(landed(prod, nil))},
			want:  Ours,
		},
		{
			name:  "ours: an older write, so the later was lost",
			given: given{live: staging, memory: weWrote(landed(staging, nil), landed(prod, nil))},
			want:  Ours,
		},
		{
			name:  "theirs: we never wrote it",
			given: given{wanted: prod, live: prod},
			want:  Theirs,
		},
		{
			name:  "theirs: our spec with one of our fields changed",
			given: given{live: staging, memory: weWrote(landed(prod, nil))},
			want:  Theirs,
		},
		{
			name: "theirs: an older write is in place, but a field of the later one was changed",
			given: given{
				live:   settings{dir: "prod", branch: "hotfix"},
				memory: weWrote(landed(prod, nil), landed(settings{dir: "prod", branch: "main"}, nil)),
			},
			want: Theirs,
		},
		{
			name:  "theirs: L equals D, but its origin is a user",
			given: given{fleetDefault: newDefault, live: newDefault, origin: "USER"},
			want:  Theirs,
		},
		{
			name:  "theirs: its origin is blank, and the default changed before we first saw it",
			given: given{fleetDefault: newDefault, live: oldDefault},
			want:  Theirs,
		},
		{
			name:  "theirs: an old default replaced our write on a member that is not new",
			given: given{fleetDefault: newDefault, live: oldDefault, memory: weWrote(landed(prod, oldDefault))},
			want:  Theirs,
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			member := tt.given.member()
			before := snapshot(t, member)
			if got := Classify(member).Class; got != tt.want {
				t.Errorf("L is %s, want %s", classNames[got], classNames[tt.want])
			}
			if diff := cmp.Diff(before, snapshot(t, member)); diff != "" {
				t.Errorf("Classify changed its input (-before +after):\n%s", diff)
			}
		})
	}
}

func TestClassifySeesOurLatestWriteLand(t *testing.T) {
	prod, fleetDefault := settings{dir: "prod"}, settings{repo: "base"}
	dropsProxy := sent(prod, nil)
	dropsProxy.Changed = []feature.Path{proxy}
	changesOnlyASecret := sent(prod, nil)
	changesOnlyASecret.Changed = nil
	tests := []struct {
		name  string
		given given
		want  Outcome
	}{
		{name: "a spec shows", given: given{live: prod, memory: weWrote(sent(prod, nil))}, want: Applied},
		{name: "a spec does not show yet", given: given{live: fleetDefault, memory: weWrote(sent(prod, nil))}},
		{name: "a spec that showed before does not land again", given: given{live: prod, memory: weWrote(landed(prod, nil))}},
		{name: "a dropped field is gone", given: given{live: prod, memory: weWrote(dropsProxy)}, want: Applied},
		{name: "a dropped field is still there", given: given{live: settings{dir: "prod", proxy: "squid"}, memory: weWrote(dropsProxy)}},
		{name: "a new secret, whose operation is running", given: given{live: prod, memory: weWrote(changesOnlyASecret)}},
		{name: "a new secret, whose operation is done", given: given{live: prod, memory: weWrote(changesOnlyASecret), writeFinished: true}, want: Applied},
		{name: "a sync shows", given: given{fleetDefault: fleetDefault, live: fleetDefault, memory: weWrote(sentSync(fleetDefault))}, want: SyncedToDefault},
		{name: "a sync has not changed the origin yet", given: given{fleetDefault: fleetDefault, live: fleetDefault, origin: "USER", memory: weWrote(sentSync(fleetDefault))}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			member := tt.given.member()
			got := Classify(member)
			if got.Landed != tt.want {
				t.Errorf("Landed = %q, want %q", got.Landed, tt.want)
			}
			wantConfirmed := tt.want != "" || member.Memory.Writes[0].Confirmed
			if confirmed := got.Memory.Writes[0].Confirmed; confirmed != wantConfirmed {
				t.Errorf("Confirmed = %t, want %t", confirmed, wantConfirmed)
			}
		})
	}
}

func TestAnInheritedSpecIsStillKnownAfterTheDefaultChanges(t *testing.T) {
	oldDefault := settings{repo: "old"}
	first := Classify(given{fleetDefault: oldDefault, live: oldDefault}.member())
	later := Classify(given{fleetDefault: settings{repo: "new"}, live: oldDefault, memory: first.Memory}.member())
	if later.Class != Inherits {
		t.Errorf("L is %s, want inherits", classNames[later.Class])
	}
	if first.DefaultChanged() || !later.DefaultChanged() {
		t.Errorf("DefaultChanged is %t and then %t, want false and then true", first.DefaultChanged(), later.DefaultChanged())
	}
}

func TestMissingListsOnlyWantedFieldsThatDiffer(t *testing.T) {
	member := given{wanted: settings{repo: "ours", dir: "prod"}, live: settings{repo: "theirs", dir: "prod", proxy: "squid"}}.member()
	if diff := cmp.Diff([]feature.Path{repo}, Classify(member).Missing()); diff != "" {
		t.Errorf("Missing (-want +got):\n%s", diff)
	}
}
