package cli

import (
	"encoding/csv"
	"encoding/json"
	"strings"
	"testing"
	"unicode"

	"go.yaml.in/yaml/v3"
)

func TestHostileTextStaysTextInEveryFormat(t *testing.T) {
	d := newDeployment(t, acmeEstate)
	const hostile = `"=EVIL()\e[2J\a\r\u009b\u202e\x7f,\"x"`
	d.playSteps(
		`{fault: {match: "^POST .*memberships", status: 400, message: `+hostile+`}, then: 0s}`,
		`{policy: {id: "=EVIL()", doc: {mode: enforce, match: {names: [odd]}, fleet: {project: acme-fleet}}}, then: 3m}`,
		`{cluster: {project: acme-prod, location: us-east1, name: odd}, then: 10m}`,
		`{edit: {membership: projects/acme-fleet/locations/us-east1/memberships/web, feature: configmanagement, set: {configSync.git.syncBranch: `+hostile+`}}, then: 1m}`,
	)
	dir := t.TempDir()
	file := savePolicy(t, dir, "new.yaml", `{mode: enforce, priority: 5, match: {names: [web]}, fleet: {project: acme-fleet}, description: "=EVIL()",
onConflict: overwrite, features: {configmanagement: {configSync: {git: {syncRepo: "https://git.example/config", secretType: none, syncBranch: main}}}}}`)
	bad := savePolicy(t, dir, "bad.yaml", `{mode: dryRun, `+hostile+`: 1}`)
	for _, args := range [][]string{
		{"status"}, {"status", "odd"}, {"history", "--all"}, {"plan", "--file", file}, {"explain", "acme-prod/us-east1/web"},
		{"policy", "list"}, {"policy", "diff", file}, {"policy", "validate", bad},
	} {
		for _, format := range formats {
			stdout, stderr, _ := d.run(append(args, "--output", format)...)
			if !strings.Contains(stdout, "EVIL") {
				t.Errorf("%v as %s lacks the text:\n%s%s", args, format, stdout, stderr)
			}
			if strings.ContainsFunc(stdout+stderr, func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
				t.Errorf("%v as %s has a control character: %q", args, format, stdout+stderr)
			}
			if format != "csv" {
				continue
			}
			rows, err := csv.NewReader(strings.NewReader(stdout)).ReadAll()
			if err != nil {
				t.Errorf("%v: %v", args, err)
			}
			for _, row := range rows {
				for _, cell := range row {
					if strings.IndexAny(cell, "=+-@") == 0 {
						t.Errorf("%v has the formula %q", args, cell)
					}
				}
			}
		}
	}
}

func TestJSONAndYAMLGiveTextBack(t *testing.T) {
	for _, text := range []string{"", "no", "1.20", "null", "a: b", " x ", "a\nb\n", "\n a", "\ta\nb", "\x1b[2J\u0085\x7f", "\u2028", "😀", "\uffff", "<<", "2026-01-01"} {
		for f, unmarshal := range map[format]func([]byte, any) error{"json": json.Unmarshal, "yaml": yaml.Unmarshal} {
			var out strings.Builder
			var got map[string]any
			err := f.print(&out, view{data: map[string]string{text: text}})
			if err != nil || unmarshal([]byte(out.String()), &got) != nil || got[text] != text {
				t.Errorf("%q as %s: %q, %v", text, f, out.String(), err)
			}
		}
	}
}
