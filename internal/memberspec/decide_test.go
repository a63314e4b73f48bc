package memberspec

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// decideRow is one member, and what is to be done about it. With neither sync nor write, nothing is written.
type decideRow struct {
	name    string
	given   given
	options Options

	sync    bool // origin FLEET
	write   settings
	outcome Outcome
	remark  Remark
}

// checkDecisions runs each row, and also checks that neither Classify nor Decide changes its input.
func checkDecisions(t *testing.T, rows []decideRow) {
	t.Helper()
	for _, row := range rows {
		t.Run(row.name, func(t *testing.T) {
			member := row.given.member()
			memberBefore := snapshot(t, member)
			classified := Classify(member)
			classifiedBefore := snapshot(t, classified)
			got := Decide(classified, row.options)

			if got.Outcome != row.outcome || got.Remark != row.remark {
				t.Errorf("outcome and remark are %q and %q, want %q and %q", got.Outcome, got.Remark, row.outcome, row.remark)
			}
			synced := got.Write != nil && got.Write.Sync
			if synced != row.sync {
				t.Errorf("sync = %t, want %t", synced, row.sync)
			}
			var written feature.Spec
			if got.Write != nil && !synced {
				written = got.Spec
			}
			if diff := cmp.Diff(row.write.spec(), written); diff != "" {
				t.Errorf("the spec written (-want +got):\n%s", diff)
			}
			if diff := cmp.Diff(memberBefore, snapshot(t, member)); diff != "" {
				t.Errorf("the member changed (-before +after):\n%s", diff)
			}
			if diff := cmp.Diff(classifiedBefore, snapshot(t, classified)); diff != "" {
				t.Errorf("Decide changed its input (-before +after):\n%s", diff)
			}
		})
	}
}

// This is the second table under "When a feature is written" in docs/architecture.md, in its order.
func TestDecide(t *testing.T) {
	prod, staging := settings{dir: "prod"}, settings{dir: "staging"}
	base := settings{repo: "base"}
	baseWithProd := settings{repo: "base", dir: "prod"}
	baseWithStaging := settings{repo: "base", dir: "staging"}
	checkDecisions(t, []decideRow{
		{
			name:  "absent, D has W: origin FLEET",
			given: given{wanted: prod, fleetDefault: baseWithProd},
			sync:  true, outcome: SyncedToDefault,
		},
		{
			name:  "absent: W over D",
			given: given{wanted: prod, fleetDefault: baseWithStaging},
			write: settings{repo: "base", dir: "prod", enabled: true}, outcome: Applied,
		},
		{
			name:    "inherits, L has W: none",
			given:   given{wanted: prod, fleetDefault: baseWithProd, live: baseWithProd},
			outcome: CoveredByDefault,
		},
		{
			name:  "inherits, D has W and differs from L only in fields that W sets: origin FLEET",
			given: given{wanted: prod, fleetDefault: baseWithProd, live: baseWithStaging, origin: "FLEET"},
			sync:  true, outcome: SyncedToDefault,
		},
		{
			name:  "ours, D has W and differs from L only in fields that W sets: origin FLEET",
			given: given{wanted: prod, fleetDefault: baseWithProd, live: baseWithStaging, memory: weWrote(landed(staging, baseWithProd))},
			sync:  true, outcome: SyncedToDefault,
		},
		{
			name:  "ours, D has W and differs from L only in fields that W has dropped: origin FLEET",
			given: given{wanted: base, fleetDefault: base, live: baseWithProd, memory: weWrote(landed(baseWithProd, base))},
			sync:  true, outcome: SyncedToDefault,
		},
		{
			name:  "inherits: W over L",
			given: given{wanted: prod, fleetDefault: base, live: base},
			write: settings{repo: "base", dir: "prod", enabled: true}, outcome: Applied,
		},
		{
			name:  "inherits, D has W but differs from L in another field too: W over L",
			given: given{wanted: prod, fleetDefault: baseWithProd, live: settings{repo: "old"}, origin: "FLEET"},
			write: settings{repo: "old", dir: "prod", enabled: true}, outcome: Applied, remark: DefaultChanged,
		},
		{
			name:  "ours: what W changed",
			given: given{wanted: prod, fleetDefault: base, live: baseWithStaging, memory: weWrote(landed(staging, base))},
			write: settings{repo: "base", dir: "prod", enabled: true}, outcome: Applied,
		},
		{
			name:    "ours: none, when W changed nothing",
			given:   given{wanted: prod, fleetDefault: base, live: baseWithProd, memory: weWrote(landed(prod, base))},
			outcome: Applied,
		},
		{
			name: "ours: a dropped field returns to D's value",
			given: given{
				wanted: prod, fleetDefault: base, live: settings{repo: "own", dir: "prod"},
				memory: weWrote(landed(settings{repo: "own", dir: "prod"}, base)),
			},
			write: settings{repo: "base", dir: "prod", enabled: true}, outcome: Applied,
		},
		{
			name:  "ours: a dropped field that D lacks is unset",
			given: given{wanted: base, live: baseWithProd, memory: weWrote(landed(baseWithProd, nil))},
			write: settings{repo: "base", enabled: true}, outcome: Applied,
		},
		{
			name: "ours: a dropped alternative gives way to D's",
			given: given{
				wanted: settings{preventDrift: true}, fleetDefault: base, live: settings{image: "own", preventDrift: true},
				memory: weWrote(landed(settings{image: "own", preventDrift: true}, base)),
			},
			write: settings{repo: "base", preventDrift: true, enabled: true}, outcome: Applied,
		},
		{
			name: "ours: fields that others added stay, even though D has W",
			given: given{
				wanted: prod, fleetDefault: baseWithProd, live: settings{repo: "base", dir: "staging", proxy: "squid"},
				memory: weWrote(landed(staging, baseWithProd)),
			},
			write: settings{repo: "base", dir: "prod", proxy: "squid", enabled: true}, outcome: Applied,
		},
		{
			name:  "ours: a write that was lost is made again",
			given: given{wanted: prod, live: staging, memory: weWrote(landed(staging, nil), landed(prod, nil))},
			write: settings{dir: "prod", enabled: true}, outcome: Applied,
		},
		{
			name:    "theirs, L has W: none",
			given:   given{wanted: prod, live: baseWithProd},
			options: Options{Overwrite: true},
			outcome: AlreadySet,
		},
		{
			name:    "theirs, onConflict overwrite: W over L",
			given:   given{wanted: prod, fleetDefault: baseWithProd, live: settings{repo: "theirs", dir: "staging"}},
			options: Options{Overwrite: true},
			write:   settings{repo: "theirs", dir: "prod", enabled: true}, outcome: Applied,
		},
		{
			name:    "theirs: none",
			given:   given{wanted: prod, fleetDefault: baseWithProd, live: baseWithStaging},
			outcome: Conflict,
		},
	})
}

func TestHasWGoesByMeaning(t *testing.T) {
	checkDecisions(t, []decideRow{
		{
			name:    "an omitted false is no difference",
			given:   given{wanted: settings{repo: "base", preventDrift: false}, live: settings{repo: "base"}},
			outcome: AlreadySet,
		},
		{
			name:    "a value that the server fills in is no difference",
			given:   given{wanted: settings{repo: "base", branch: "master"}, live: settings{repo: "base"}},
			outcome: AlreadySet,
		},
		{
			name: "an input-only secret is no difference",
			given: given{
				feature: feature.Lookup("identityservice"),
				wanted:  sso("clientSecret", "projects/acme/secrets/sso/versions/1"),
				live:    sso("encryptedClientSecret", "c2VhbGVk"),
			},
			outcome: AlreadySet,
		},
	})
}

func TestAPolicyThatAsksForTheDefault(t *testing.T) {
	base := settings{repo: "base"}
	checkDecisions(t, []decideRow{
		{
			name:  "a default that has not arrived is given",
			given: given{fleetDefault: base},
			sync:  true, outcome: SyncedToDefault,
		},
		{
			name:    "a default that has arrived is enough",
			given:   given{fleetDefault: base, live: base},
			outcome: CoveredByDefault,
		},
		{
			name:    "someone's own settings are left alone, even under overwrite",
			given:   given{fleetDefault: base, live: settings{repo: "theirs"}},
			options: Options{Overwrite: true},
			outcome: AlreadySet, remark: DiffersFromDefault,
		},
	})
}

func TestWhenADefaultLandsLateOrChanges(t *testing.T) {
	prod := settings{dir: "prod"}
	oldDefault, newDefault := settings{repo: "old"}, settings{repo: "new"}
	inheriting := given{fleetDefault: newDefault, live: oldDefault, memory: sawInherit(oldDefault)}
	ours := given{wanted: prod, fleetDefault: newDefault, live: settings{repo: "old", dir: "prod"}, memory: weWrote(landed(prod, oldDefault))}
	follow := Options{FollowDefault: true}
	checkDecisions(t, []decideRow{
		{
			name:  "a default that landed on top of our write is written over",
			given: given{wanted: prod, fleetDefault: oldDefault, live: oldDefault, memory: weWrote(landed(prod, oldDefault)), mayGetLateDefault: true},
			write: settings{repo: "old", dir: "prod", enabled: true}, outcome: Applied,
		},
		{name: "a member that inherits stays as it is", given: inheriting, outcome: CoveredByDefault, remark: DefaultChanged},
		{name: "a spec of ours stays as it is", given: ours, outcome: Applied, remark: DefaultChanged},
		{name: "followDefaults syncs a member that inherits", given: inheriting, options: follow, sync: true, outcome: SyncedToDefault},
		{
			name:  "followDefaults puts W over the new default",
			given: ours, options: follow,
			write: settings{repo: "new", dir: "prod", enabled: true}, outcome: Applied,
		},
		{
			name: "followDefaults keeps the running version, and fields that others added",
			given: given{
				wanted: prod, fleetDefault: newDefault, live: settings{repo: "old", dir: "prod", proxy: "squid", version: "1.20.0"},
				memory: weWrote(landed(prod, oldDefault)),
			},
			options: follow,
			write:   settings{repo: "new", dir: "prod", proxy: "squid", version: "1.20.0", enabled: true}, outcome: Applied,
		},
		{
			name:    "followDefaults removes nothing when the default is deleted",
			given:   given{live: oldDefault, memory: sawInherit(oldDefault)},
			options: follow,
			outcome: CoveredByDefault, remark: DefaultChanged,
		},
	})
}

func TestVersionsAndFieldsThatSettingsNeed(t *testing.T) {
	const hub = "policyControllerHubConfig"
	base := settings{repo: "base"}
	pinned := settings{repo: "base", version: "1.20.0"}
	checkDecisions(t, []decideRow{
		{
			name:  "a running version is kept",
			given: given{wanted: settings{dir: "prod"}, fleetDefault: base, live: pinned},
			write: settings{repo: "base", dir: "prod", version: "1.20.0", enabled: true}, outcome: Applied,
		},
		{
			name:    "a version that the policies drop is kept, though D has W",
			given:   given{wanted: base, fleetDefault: base, live: pinned, origin: "USER", memory: weWrote(landed(pinned, base))},
			outcome: Applied,
		},
		{
			name:  "Config Sync's enabled is added where it is missing",
			given: given{wanted: base},
			write: settings{repo: "base", enabled: true}, outcome: Applied,
		},
		{
			name:  "Config Sync's enabled is left where it is set",
			given: given{wanted: settings{enabled: false}, fleetDefault: base},
			write: settings{enabled: false}, outcome: Applied,
		},
		{
			name:  "Policy Controller's installSpec is added where it is missing",
			given: given{feature: feature.Lookup("policycontroller"), wanted: settings{hub + ".logDeniesEnabled": true}},
			write: settings{hub + ".logDeniesEnabled": true, hub + ".installSpec": "INSTALL_SPEC_ENABLED"}, outcome: Applied,
		},
	})
}

func TestSecretsAreWrittenThoughHubNeverShowsThem(t *testing.T) {
	identityService := feature.Lookup("identityservice")
	first := sso("clientSecret", "projects/acme/secrets/sso/versions/1")
	second := sso("clientSecret", "projects/acme/secrets/sso/versions/2")
	sealed := sso("encryptedClientSecret", "c2VhbGVk")
	wroteFirst := weWrote(*Decide(Classify(given{feature: identityService, wanted: first}.member()), Options{}).Write)
	checkDecisions(t, []decideRow{
		{
			name:  "the default's secret is not taken for the policy's",
			given: given{feature: identityService, wanted: first, fleetDefault: sealed},
			write: first, outcome: Applied,
		},
		{
			name:    "the same reference is not written again",
			given:   given{feature: identityService, wanted: first, live: sealed, memory: wroteFirst},
			outcome: Applied,
		},
		{
			name:  "another reference is written",
			given: given{feature: identityService, wanted: second, live: sealed, memory: wroteFirst},
			write: second, outcome: Applied,
		},
	})
}

func TestARepairIsLeftAloneEvenUnderOverwrite(t *testing.T) {
	bad, good := settings{dir: "bad"}, settings{dir: "good"}
	checkDecisions(t, []decideRow{{
		name:    "someone put our earlier settings back",
		given:   given{wanted: bad, live: good, memory: weWrote(landed(good, nil), landed(bad, nil))},
		options: Options{KeepRepairs: true, Overwrite: true},
		outcome: Conflict,
	}})
}

func TestAFieldBecomesOursWithoutAWriteWhenThePoliciesComeToSetIt(t *testing.T) {
	prod := settings{dir: "prod"}
	live := settings{dir: "prod", proxy: "squid"}
	decision := Decide(Classify(given{wanted: live, live: live, memory: weWrote(landed(prod, nil))}.member()), Options{})
	if decision.Write != nil {
		t.Fatalf("wrote %v, want no write", decision.Spec)
	}
	checkDecisions(t, []decideRow{{
		name:  "so it is unset when they drop it again",
		given: given{wanted: prod, live: live, memory: decision.Memory},
		write: settings{dir: "prod", enabled: true}, outcome: Applied,
	}})
}
