package policyfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/fleet-enroller/enroller/policy"
)

func savedForms(text string) map[string]string {
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		return encoded
	}
	return map[string]string{
		"plain": text, "BOM": "\uFEFF" + text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "CR": strings.ReplaceAll(text, "\n", "\r"),
		"UTF-16LE": utf16(unicode.LittleEndian, unicode.UseBOM), "UTF-16BE": utf16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16LE, no mark": utf16(unicode.LittleEndian, unicode.IgnoreBOM), "UTF-16BE, no mark": utf16(unicode.BigEndian, unicode.IgnoreBOM),
	}
}

func readSaved(t *testing.T, name, text string) File {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return read(path, policy.Sources{})
}

func TestEverySavedFormReadsTheSame(t *testing.T) {
	for name, text := range map[string]string{
		"p.yaml": "description: Zürich 😀\nmode: enforce\nmatch: {names: [web]}\nfleet: {project: acme-fleet}\n",
		"p.json": "{\n\t\"description\": \"Zürich 😀\",\n\t\"mode\": \"enforce\", \"match\": {\"names\": [\"web\"]}, \"fleet\": {\"project\": \"acme-fleet\"}\n}\n",
	} {
		for form, saved := range savedForms(text) {
			if f := readSaved(t, name, saved); !f.Valid() || f.Policy.DocumentWithRollout()["description"] != "Zürich 😀" {
				t.Errorf("%s, %s: %+v", name, form, f)
			}
		}
	}
}

func TestOtherEncodingsAreRefused(t *testing.T) {
	for form, saved := range map[string]string{
		"Latin-1": "description: Z\xfcrich\nmatch: {all: true}\n",
		"UTF-32":  "{\x00\x00\x00}\x00\x00\x00",
	} {
		if f := readSaved(t, "p.yaml", saved); f.Valid() || !strings.Contains(f.Issues[0].Message, "save it as UTF-8") {
			t.Errorf("%s: %v", form, f.Issues)
		}
	}
}

func TestErrorsHaveTheirLine(t *testing.T) {
	const (
		yamlHead = "mode: enforce\nfleet: {project: acme-fleet}\n"
		jsonHead = "{\n\t\"mode\": \"enforce\",\n\t\"fleet\": {\"project\": \"acme-fleet\"},\n"
	)
	for _, c := range []struct {
		name, text string
		line       int
	}{
		{"typo.yaml", yamlHead + "match:\n  names: [web]\n  lables: {a: b}\n", 5},
		{"item.yaml", yamlHead + "match:\n  folders:\n    - \"42\"\n    - not a folder\n", 6},
		{"twice.yaml", yamlHead + "match: {names: [web]}\nmode: dryRun\n", 4},
		{"syntax.yaml", yamlHead + "match: {names: [web]}\ndescription: a: b\n", 4},
		{"typo.json", jsonHead + "\t\"match\": {\"names\": [\"web\"],\n\t\t\"lables\": {}}\n}\n", 5},
		{"escapes.json", jsonHead + "\t\"description\": \"a\\/b \\ud83d\\ude00\",\n\t\"match\": {\"names\": [\"web\"]},\n\t\"priority\": \"high\"\n}\n", 6},
		{"twice.json", jsonHead + "\t\"match\": {\"names\": [\"web\"]},\n\t\"mode\": \"dryRun\"\n}\n", 5},
		{"comma.json", jsonHead + "\t\"match\": {\"names\": [\"web\"]}\n\t\"priority\": 1\n}\n", 5},
		{"quote.json", jsonHead + "\t\"description\": \"open,\n\t\"priority\": 1\n}\n", 4},
	} {
		for form, saved := range savedForms(c.text) {
			if f := readSaved(t, c.name, saved); f.Valid() || f.Issues[0].Line != c.line {
				t.Errorf("%s, %s: %v, want an error on line %d", c.name, form, f.Issues, c.line)
				break
			}
		}
	}
}

func TestPastingFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"```yaml\nmode: enforce\n```\n":                       ":1: error: this line is a Markdown code fence",
		"# A\ndescription:\u00a0a\nmode: dryRun\n":            ":2: error: this line has a no-break space",
		"{\n\"mode\": \"off\", /* a */\n\"priority\": 1,,\n}": ":2: error: JSON has no // or /* comments",
		"mode: enforce\nmatch:\n\tnames: [web]\n":             ":3: error: this line is indented with a tab",
	} {
		if f := readSaved(t, "p.yaml", text); f.Valid() || !strings.Contains(f.Issues[len(f.Issues)-1].String(), want) {
			t.Errorf("%q: %v, want %q", text, f.Issues, want)
		}
	}
}
