package memberspec

import (
	"testing"

	"github.com/fleet-enroller/enroller/internal/feature"
)

const (
	revision   = "configSync.git.syncRev"
	secretType = "configSync.git.secretType"
	format     = "configSync.sourceFormat"
	management = "management"
	automatic  = "MANAGEMENT_AUTOMATIC"
)

func TestOffMeansOff(t *testing.T) {
	off, base := settings{enabled: false}, settings{repo: "base"}
	readsAsOff := settings{version: "1.20.0"}
	weTurnedItOff := weWrote(Write{Want: off.fields(), Spec: readsAsOff.fields(), Base: base.fields(), Confirmed: true})
	checkDecisions(t, []decideRow{
		{name: "what is not there needs no write", given: given{wanted: off}, outcome: AlreadySet},
		{
			name:    "someone's spec that is off is no conflict, whatever else differs",
			given:   given{wanted: settings{enabled: false, version: "1.21.0"}, live: readsAsOff},
			outcome: AlreadySet,
		},
		{
			name:  "a source with enabled omitted is on, and is not sent again",
			given: given{wanted: off, fleetDefault: base, live: base},
			write: off, outcome: Applied,
		},
		{name: "someone's source is a conflict", given: given{wanted: off, live: base}, outcome: Conflict},
		{
			name:  "the policies' own source is not sent either",
			given: given{wanted: settings{enabled: false, repo: "base"}, live: base, memory: weWrote(landed(base, nil))},
			write: off, outcome: Applied,
		},
		{
			name:    "Hub's reading of it, without the false, is at rest",
			given:   given{wanted: off, fleetDefault: base, live: readsAsOff, memory: weTurnedItOff},
			outcome: Applied,
		},
		{
			name:  "turning it on again brings the default's source back",
			given: given{wanted: settings{enabled: true}, fleetDefault: base, live: readsAsOff, memory: weTurnedItOff},
			write: settings{enabled: true, repo: "base", version: "1.20.0"}, outcome: Applied,
		},
		{
			name:  "a wanted source turns it on over a default that is off",
			given: given{wanted: base, fleetDefault: off},
			write: settings{enabled: true, repo: "base"}, outcome: Applied,
		},
	})
}

func TestASourcesFieldsStayWithItsRepository(t *testing.T) {
	const base, team = "https://git.example/base", "https://git.example/team"
	tagged := settings{repo: base, revision: "v3", dir: "base", secretType: "ssh", proxy: "squid"}
	onTeam := settings{repo: team, revision: "v9"}
	checkDecisions(t, []decideRow{
		{
			name:  "another repository inherits none of them",
			given: given{wanted: settings{repo: team, branch: "staging"}, fleetDefault: tagged},
			write: settings{repo: team, branch: "staging", proxy: "squid", enabled: true}, outcome: Applied,
		},
		{
			name:  "having no credentials holds for any repository",
			given: given{wanted: settings{repo: team}, fleetDefault: settings{repo: base, secretType: "none"}},
			write: settings{repo: team, secretType: "none", enabled: true}, outcome: Applied,
		},
		{
			name:  "another spelling of the same repository inherits them",
			given: given{wanted: settings{repo: base + ".git"}, fleetDefault: settings{repo: base, revision: "v3"}},
			write: settings{repo: base + ".git", revision: "v3", enabled: true}, outcome: Applied,
		},
		{
			name:    "overwriting someone's repository drops their revision",
			given:   given{wanted: settings{repo: team}, live: settings{repo: base, revision: "v3"}},
			options: Options{Overwrite: true},
			write:   settings{repo: team, enabled: true}, outcome: Applied,
		},
		{
			name:  "a dropped revision does not return to the default's",
			given: given{wanted: settings{repo: team}, fleetDefault: tagged, live: onTeam, memory: weWrote(landed(onTeam, nil))},
			write: settings{repo: team, enabled: true}, outcome: Applied, remark: DefaultChanged,
		},
		{
			name:  "going back to the default's repository brings its fields",
			given: given{wanted: settings{preventDrift: true}, fleetDefault: tagged, live: onTeam, memory: weWrote(landed(onTeam, nil))},
			write: settings{repo: base, revision: "v3", dir: "base", secretType: "ssh", preventDrift: true, enabled: true}, outcome: Applied, remark: DefaultChanged,
		},
	})
}

func TestOmissionNeverTakesASourceAway(t *testing.T) {
	pin := settings{version: "1.20.0"}
	both := settings{version: "1.20.0", repo: "team", dir: "prod", format: "unstructured", preventDrift: true}
	source := settings{version: "1.20.0", repo: "team", dir: "prod", format: "unstructured", enabled: true}
	base := settings{repo: "base"}
	ours := given{wanted: pin, live: both, memory: weWrote(landed(both, nil))}
	overDefault := given{wanted: pin, fleetDefault: base, live: both, memory: weWrote(landed(both, base))}
	mesh := feature.Lookup("servicemesh")
	meshOn := settings{management: automatic, "defaultChannel": "RAPID"}
	checkDecisions(t, []decideRow{
		{name: "the source stays with its format, and other fields go", given: ours, write: source, outcome: Applied, remark: SourceKept},
		{
			name:  "an edit that drops it gives the default's",
			given: overDefault,
			write: settings{version: "1.20.0", repo: "base", enabled: true}, outcome: Applied,
		},
		{name: "a policy that goes away does not", given: overDefault, options: Options{SourcePolicyGone: true}, write: source, outcome: Applied, remark: SourceKept},
		{name: "a rollback takes it away", given: ours, options: Options{RollbackTo: pin.fields()}, write: pin, outcome: Applied},
		{
			name:    "a followed default that loses its source leaves it",
			given:   given{fleetDefault: settings{preventDrift: true}, live: base, memory: sawInherit(base)},
			options: Options{FollowDefault: true},
			write:   settings{repo: "base", preventDrift: true, enabled: true}, outcome: Applied, remark: SourceKept,
		},
		{
			name:    "a switch stays on",
			given:   given{feature: mesh, wanted: settings{"defaultChannel": "RAPID"}, live: meshOn, memory: weWrote(landed(meshOn, nil))},
			outcome: Applied, remark: SourceKept,
		},
		{
			name:    "a followed default may turn it off in so many words",
			given:   given{feature: mesh, fleetDefault: settings{management: "MANAGEMENT_NOT_INSTALLED"}, live: meshOn, memory: sawInherit(meshOn)},
			options: Options{FollowDefault: true},
			sync:    true, outcome: SyncedToDefault,
		},
	})
}

func TestAVersionChangesOnlyToOneThatIsAskedFor(t *testing.T) {
	old, next := settings{repo: "base", dir: "v1", version: "1.19.2"}, settings{repo: "base", dir: "v2"}
	unpinned := settings{repo: "base", dir: "v1"}
	follow := Options{FollowDefault: true}
	pickedByHub := sawInherit(unpinned)
	pickedByHub.Version = "1.19.2"
	chosen := sawInherit(old)
	chosen.Pinned = true
	keeps := settings{repo: "base", dir: "v2", version: "1.19.2", enabled: true}
	checkDecisions(t, []decideRow{
		{name: "a followed default drops its version", given: given{fleetDefault: next, live: old, memory: chosen, joinedLately: true}, options: follow, write: keeps, outcome: Applied},
		{name: "Hub picked it long ago", given: given{fleetDefault: next, live: old, memory: pickedByHub}, options: follow, write: keeps, outcome: Applied},
		{name: "Hub picked it just now", given: given{fleetDefault: next, live: old, memory: pickedByHub, joinedLately: true}, options: follow, sync: true, outcome: SyncedToDefault},
		{
			name:    "a followed default names another",
			given:   given{fleetDefault: settings{repo: "base", version: "1.21.0"}, live: old, memory: sawInherit(old)},
			options: follow, sync: true, outcome: SyncedToDefault,
		},
		{
			name:  "a spec that was lost gets its version back",
			given: given{fleetDefault: next, memory: Memory{Version: "1.19.2"}},
			write: keeps, outcome: Applied,
		},
		{
			name:  "automatic upgrades replace a version",
			given: given{wanted: settings{management: automatic}, fleetDefault: old, live: old},
			write: settings{repo: "base", dir: "v1", management: automatic, enabled: true}, outcome: Applied,
		},
		{
			name:  "a version replaces automatic upgrades",
			given: given{wanted: settings{version: "1.20.0"}, fleetDefault: settings{repo: "base", management: automatic}},
			write: settings{repo: "base", version: "1.20.0", enabled: true}, outcome: Applied,
		},
	})
}

func TestADefaultThatWasTurnedOffByHand(t *testing.T) {
	base, off := settings{repo: "base", version: "1.20.0"}, settings{version: "1.20.0"}
	checkDecisions(t, []decideRow{
		{name: "is a conflict", given: given{fleetDefault: base, live: off}, outcome: Conflict},
		{name: "is put back by overwrite", given: given{fleetDefault: base, live: off}, options: Options{Overwrite: true}, sync: true, outcome: SyncedToDefault},
		{
			name:    "is put back with the version that it had",
			given:   given{fleetDefault: settings{repo: "base"}, live: off},
			options: Options{Overwrite: true},
			write:   settings{repo: "base", version: "1.20.0", enabled: true}, outcome: Applied,
		},
		{name: "is not an earlier default that was off", given: given{fleetDefault: base, live: off, origin: "FLEET_OUT_OF_SYNC"}, outcome: CoveredByDefault, remark: DefaultChanged},
	})
}

func TestAMovedSecretIsSentToAnAdoptedMember(t *testing.T) {
	first := given{
		feature: feature.Lookup("identityservice"),
		wanted:  sso("clientSecret", "projects/acme/secrets/sso/versions/1"),
		live:    sso("encryptedClientSecret", "c2VhbGVk"),
	}
	same := first
	same.memory = Decide(Classify(first.member()), Options{}).Memory
	moved := same
	moved.wanted = sso("clientSecret", "projects/acme/secrets/sso/versions/2")
	inherits := moved
	inherits.origin = "FLEET"
	checkDecisions(t, []decideRow{
		{name: "the same reference", given: same, outcome: AlreadySet},
		{name: "another reference", given: moved, write: moved.wanted, outcome: Applied},
		{name: "another reference, where the member inherits", given: inherits, write: moved.wanted, outcome: Applied, remark: DefaultChanged},
	})
}
