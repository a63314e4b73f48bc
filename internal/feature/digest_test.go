package feature

import (
	"strings"
	"testing"
	"time"
)

// Digests are stored in Firestore, and are part of document ids and membership ids. If one changed,
// a deployed function would no longer know its own work. So never update these values. Each is the
// first 20 hex digits of the SHA-256 of the values as a JSON list:
//
//	printf '["prod"]' | sha256sum | cut -c1-20
func TestDigestIsFrozen(t *testing.T) {
	const cluster = "projects/acme/locations/us-east1/clusters/web"
	type tagged struct {
		Sync     bool   `json:"sync,omitempty"`
		Want     Fields `json:"want,omitempty"`
		Changed  []Path `json:"changed,omitempty"`
		Unstored string `json:"-"`
	}
	cases := []struct {
		name   string
		values []any
		want   string
	}{
		{name: "no values", values: nil, want: "74234e98afe7498fb5da"},
		{name: "an absent spec", values: []any{Spec(nil)}, want: "1d8fc6ceb1f94c6326d6"},
		{name: "an empty spec", values: []any{Spec{}}, want: "e10808d43975dc400731"},
		{name: "an unset setting", values: []any{""}, want: "055539df4a0b804c58ca"},
		{name: "a policy id", values: []any{"prod"}, want: "3a311c7360f57ecf489e"},
		{name: "two values", values: []any{"a", "b"}, want: "0473ef2dc0d324ab659d"},
		{name: "the same two joined", values: []any{"ab"}, want: "f9ca6d378adafba7c7de"},
		{name: "HTML is not escaped", values: []any{"a<b>&c"}, want: "b9af3947ce1b6a0d58bd"},
		{name: "other escapes are JSON's", values: []any{"é\u2028\"\n"}, want: "23f775bba816cdb8e9f8"},
		{name: "a membership id's suffix", values: []any{cluster, ""}, want: "02e353b042e4fc1a9265"},
		{name: "a long membership id's second suffix", values: []any{cluster, "clash"}, want: "0af86d859bf62fe985bf"},
		{name: "a revision's text", values: []any{`{"match":{"all":true},"mode":"enforce"}`}, want: "c87b5b2832a7696ba94a"},
		{name: "a rollout's announcement", values: []any{int64(3), "", int64(4), true}, want: "0dc1c1625df6b3811c9f"},
		{name: "a time", values: []any{time.Date(2026, time.January, 5, 9, 0, 0, 1000, time.UTC)}, want: "36a89f37cee806998a5d"},
		{
			name:   "live and wanted fields",
			values: []any{Fields{"version": `"1.21.1"`, "configSync.enabled": "true"}, Fields(nil)},
			want:   "931bf577a53ffb5dca36",
		},
		{
			name:   "a fleet's defaults",
			values: []any{map[Name]Spec{"servicemesh": {"b": 0.5, "a": []any{1, "2", true}}}},
			want:   "aee5f81ecf6a61005abe",
		},
		{
			name:   "a struct goes by its JSON tags",
			values: []any{tagged{Sync: true, Changed: []Path{"a.b"}, Unstored: "x"}},
			want:   "e3b47e656d3e749b9b7e",
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if got := Digest(c.values...); got != c.want {
				t.Errorf("Digest(%#v) = %s, want %s", c.values, got, c.want)
			}
		})
	}
}

// A record remembers a long value as a digest, so the length at which that starts is frozen too.
func TestStoredFormOfLongValuesIsFrozen(t *testing.T) {
	longestKept := strings.Repeat("a", 158)
	fields := (&Definition{}).Fields(Spec{"kept": longestKept, "digested": longestKept + "a"})
	if got, want := fields["kept"], `"`+longestKept+`"`; got != want {
		t.Errorf("158 characters are stored as %s, want %s", got, want)
	}
	if got, want := fields["digested"], "sha256:16542ead24c6f3f246f6"; got != want {
		t.Errorf("159 characters are stored as %s, want %s", got, want)
	}
}
