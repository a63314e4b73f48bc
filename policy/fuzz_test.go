package policy

import (
	"encoding/json"
	"testing"
)

func FuzzParseVersion(f *testing.F) {
	f.Add("1.31", "1.31.0-gke.0")
	f.Add(" V1.31.2-GKE.1200+cos ", "1.9.10")
	f.Add("1.031", "latest")
	f.Fuzz(func(t *testing.T, first, second string) {
		a, err := ParseVersion(first)
		if err != nil {
			return
		}
		if again, err := ParseVersion(a.String()); err != nil || again != a {
			t.Fatalf("%v came back as %v, %v", a, again, err)
		}
		b, err := ParseVersion(second)
		if err == nil && (a.AtLeast(b) == b.AtLeast(a)) != (a.parts == b.parts) {
			t.Fatalf("%v and %v are not in order", a, b)
		}
	})
}

// FuzzParseFields gives Parse a document's own fields, where FuzzParse gives it pasted text.
func FuzzParseFields(f *testing.F) {
	f.Add(`{"mode": "enforce", "priority": "3", "match": {"all": true}, "fleet": {"project": "own"}}`)
	f.Add(`{"Match": [{"labels": "a=b", "folders": [42]}], "features": {"mesh": {"management": "MANAGEMENT_AUTOMATIC"}}}`)
	f.Add(`{"match": {"where": "!cluster.autopilot"}, "description": " x "}`)
	f.Add(`{"match": null, "priority": 1e99}`)
	f.Fuzz(func(t *testing.T, text string) {
		var doc map[string]any
		if json.Unmarshal([]byte(text), &doc) != nil {
			return
		}
		p, report := Parse("p", doc, Sources{})
		if report.Valid() {
			checkRoundTrip(t, p)
			return
		}
		for key := range p.Document() {
			if key != "mode" && key != "priority" && key != "match" {
				t.Fatalf("an invalid policy keeps %s", key)
			}
		}
	})
}
