package test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fleet-enroller/enroller/internal/scenario"
)

// heldWorld enrolls one cluster, saves a hold, lets one tick pass, and then ten more.
const heldWorld = `
projects: [{id: acme, number: "200"}]
given:
  - policy: {id: all, doc: {mode: enforce, match: {projects: [acme]}}}
steps:
  - {cluster: {project: acme, location: us-east1, name: web}, then: 10m}
  - {document: {path: "holds/%s", doc: %s}, then: 1m}
  - {wait: 10m, then: 0s}
`

func TestMistypedHoldsAreNotedOnce(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, id, doc, note string }{
		{name: "no mistake", id: "acme_us-east1_web", doc: `{for: 7d, reason: freeze}`},
		{name: "no end", id: "acme_us-east1_web", doc: `{reason: freeze}`},
		{name: "a misspelt id", id: "acme_us-east1_wbe", doc: `{for: 4h}`, note: "did you mean holds/acme_us-east1_web?"},
		{name: "only the name", id: "web", doc: `{for: 4h}`, note: "did you mean holds/acme_us-east1_web?"},
		{name: "a made-up id", id: "x7Kq2", doc: `{for: 4h}`, note: "PROJECT-ID_LOCATION_NAME"},
		{name: "slashes", id: "acme/us-east1/web", doc: `{for: 4h}`, note: "an id cannot have slashes"},
		{name: "no unit", id: "acme_us-east1_web", doc: `{for: 4}`, note: `"for" cannot be read`},
		{name: "a past year", id: "acme_us-east1_web", doc: `{until: "2020-01-01T00:00:00Z"}`, note: "its end is 2020-01-01T00:00:00Z"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s, err := scenario.Parse("heldWorld", fmt.Appendf(nil, heldWorld, c.id, c.doc))
			if err != nil {
				t.Fatal(err)
			}
			world, err := scenario.New(s, scenario.Options{})
			if err != nil {
				t.Fatal(err)
			}
			defer world.Close()
			for i, step := range s.Steps {
				if err := world.Apply(step); err != nil {
					t.Fatal(err)
				}
				wantNotes := 0
				if i > 0 && c.note != "" {
					wantNotes = 1
				}
				notes := world.Result().Rejected
				if len(notes) != wantNotes {
					t.Fatalf("after step %d the notes are %v, want %d", i, notes, wantNotes)
				}
				for _, note := range notes {
					if reason := fmt.Sprint(note["reason"]); !strings.Contains(reason, c.note) {
						t.Errorf("the note says %q, want %q", reason, c.note)
					}
				}
			}
		})
	}
}
