package revision

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/internal/store"
	"github.com/fleet-enroller/enroller/policy"
)

type fields = map[string]any

var noon = time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)

// saved returns an enforce policy that was saved at noon, with some fields changed. A nil value removes its field.
func saved(t *testing.T, changes fields) edit {
	t.Helper()
	doc := store.PolicyDoc{ID: "prod", EditedAt: noon, Fields: fields{
		"mode": "enforce", "match": fields{"projects": []any{"acme-prod"}}, "fleet": fields{"project": "acme-fleet"},
	}}
	for key, value := range changes {
		doc.Fields[key] = value
		if value == nil {
			delete(doc.Fields, key)
		}
	}
	e, err := parseEdit(doc, policy.Sources{})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestVerdict(t *testing.T) {
	valid, changed, deleted := saved(t, nil), saved(t, fields{"priority": int64(5)}), edit{}
	invalid := saved(t, fields{"priority": "high"})
	none := store.PolicyStatus{}
	enforced := store.PolicyStatus{LiveDigest: valid.digest(), Mode: policy.Enforce}
	dryRun := saved(t, fields{"mode": string(policy.DryRun)})
	guarded := store.PolicyStatus{LiveDigest: dryRun.digest(), Mode: policy.DryRun, Guard: invalid.text}

	for name, tc := range map[string]struct {
		edit      edit
		status    store.PolicyStatus
		leftAlone bool
		want      verdict
	}{
		"a new policy waits":                            {edit: valid, status: none, want: awaitQuiet},
		"a new policy that is left alone goes live":     {edit: valid, status: none, leftAlone: true, want: goLive},
		"a change waits":                                {edit: changed, status: enforced, want: awaitQuiet},
		"a change that is left alone goes live":         {edit: changed, status: enforced, leftAlone: true, want: goLive},
		"saving the live text does nothing":             {edit: valid, status: enforced, want: changeNothing},
		"the rollout block is no part of a revision":    {edit: saved(t, fields{"rollout": fields{"paused": true}}), status: enforced, want: changeNothing},
		"a deletion waits":                              {edit: deleted, status: enforced, want: awaitQuiet},
		"a deletion that is left alone goes live":       {edit: deleted, status: enforced, leftAlone: true, want: goLive},
		"deleting what was never live does nothing":     {edit: deleted, status: none, leftAlone: true, want: changeNothing},
		"an invalid new enforce policy gets a guard":    {edit: invalid, status: none, want: setGuard},
		"an enforced revision needs no guard":           {edit: invalid, status: enforced, leftAlone: true, want: changeNothing},
		"a dry run that becomes invalid enforce":        {edit: invalid, status: store.PolicyStatus{Mode: policy.DryRun}, want: setGuard},
		"a typo in match keeps the guard":               {edit: saved(t, fields{"match": fields{"projcts": "x"}}), status: guarded, want: changeNothing},
		"a typo in mode keeps the guard":                {edit: saved(t, fields{"mode": "enforc"}), status: guarded, want: changeNothing},
		"an invalid text with no mode keeps the guard":  {edit: saved(t, fields{"mode": nil, "priority": "high"}), status: guarded, want: changeNothing},
		"an invalid text that is off clears the guard":  {edit: saved(t, fields{"mode": "off", "priority": "high"}), status: guarded, want: clearGuard},
		"going back to the live text keeps the guard":   {edit: dryRun, status: guarded, want: awaitQuiet},
		"the live text, left alone, clears the guard":   {edit: dryRun, status: guarded, leftAlone: true, want: clearGuard},
		"a corrected text that is left alone goes live": {edit: valid, status: guarded, leftAlone: true, want: goLive},
	} {
		if got := tc.edit.verdict(tc.status, tc.leftAlone); got != tc.want {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}

func TestADeletionCountsFromWhenItIsFirstSeen(t *testing.T) {
	seen := noon.Add(time.Hour)
	status := store.PolicyStatus{EditedAt: noon}
	for _, now := range []time.Time{seen, seen.Add(time.Minute)} {
		status = edit{}.checkedStatus(status, now)
		if !status.Deleted || !status.Valid || !status.EditedAt.Equal(seen) {
			t.Errorf("at %s the status is %+v", now, status)
		}
	}
}

func TestTruncateIssues(t *testing.T) {
	long := policy.Issue{Field: "mode", Message: strings.Repeat("x", 2*maxIssueLength)}
	if got := truncateIssues(slices.Repeat([]policy.Issue{long}, maxIssues)); len(got) != maxIssues || len(got[0].Message) != maxIssueLength {
		t.Errorf("kept %d issues, the first of %d bytes", len(got), len(got[0].Message))
	}
	got := truncateIssues(slices.Repeat([]policy.Issue{long}, maxIssues+7))
	if last := got[len(got)-1].Message; len(got) != maxIssues+1 || !strings.HasPrefix(last, "and 7 more") {
		t.Errorf("kept %d issues, ending in %.40q", len(got), last)
	}
}
