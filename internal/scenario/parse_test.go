package scenario

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func parse(t testing.TB, text string) *Scenario {
	t.Helper()
	s, err := Parse("s.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestValueTypesAreKept(t *testing.T) {
	want := map[string]any{
		"float": 1.3, "whole": 2.0, "text": "42", "int": int64(42), "yes": true, "quoted": "true", "none": nil,
		"list": []any{int64(1), nil}, "empty": map[string]any{}, "date": "2026-01-02", "face": "😀",
	}
	for format, text := range map[string]string{
		"YAML": `steps: [{policy: {id: p, doc: {float: 1.30, whole: 2.0, text: "42", int: 42, "yes": true, quoted: "true",
			none: null, list: [1, null], empty: {}, date: 2026-01-02, face: 😀}}}]`,
		"JSON": "\ufeff" + `{"steps": [{"policy": {"id": "p", "doc": {"float": 1.30, "whole": 2.0, "text": "42", "int": 42, "yes": true,
			"quoted": "true", "none": null, "list": [1, null], "empty": {}, "date": "2026-01-02", "face": "\ud83d\ude00"}}}]}`,
	} {
		if diff := cmp.Diff(want, parse(t, text).Steps[0].Policy.Doc); diff != "" {
			t.Errorf("%s: %s", format, diff)
		}
	}
}

const everyStep = `
env: {ENROLLER_READ_ONLY: true}
projects: [{id: p, number: 100, parent: folders/42}]
folders: {42: organizations/1}
hub: {inherit: late, staleReads: 1}
timing: {clusterCreate: 0s}
steps:
  - cluster: &web {project: p, location: l, name: web, resourceLabels: {env: prod}}
  - {cluster: {<<: *web, name: api}, count: 3, then: 0s}
  - {wait: 2h}
  - {wait: null, then: 1m}
  - {then: 10m, expect: {records: {a: null}}}
  - policy: {id: gone, doc: null}
  - fault: {clear: true}
`

func TestStepsAndTheirDurations(t *testing.T) {
	s := parse(t, everyStep)
	var got []time.Duration
	for _, step := range s.Steps[:5] {
		got = append(got, step.duration())
	}
	if diff := cmp.Diff([]time.Duration{30 * time.Minute, 0, 2 * time.Hour, time.Minute, 10 * time.Minute}, got); diff != "" {
		t.Error(diff)
	}
	api := &Cluster{Project: "p", Location: "l", Name: "api", Fields: map[string]any{"resourceLabels": map[string]any{"env": "prod"}}}
	if diff := cmp.Diff(api, s.Steps[1].Cluster); diff != "" {
		t.Error(diff)
	}
}

func TestAScenarioSurvivesJSON(t *testing.T) {
	s := parse(t, everyStep)
	data, err := json.Marshal(s)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(s, parse(t, string(data)), cmpopts.IgnoreFields(Step{}, "Line")); diff != "" {
		t.Error(diff)
	}
}

func TestMistakesHaveALineAndAFix(t *testing.T) {
	for text, want := range map[string]string{
		"":                                        "the file is empty",
		"- a":                                     "s.yaml:1: write a map of keys and values, not a list",
		"env: {}\nstep: []":                       `s.yaml:2: unknown key "step"; did you mean "steps"?`,
		"{\n\"env\": {},\n\"step\": []}":          `s.yaml:3: unknown key "step"`,
		`{"env": {}, "env": {}}`:                  "written twice",
		"hub:\n  colour: red":                     `s.yaml:2: hub: unknown key "colour"; use one of inherit, `,
		"hub: {quota: 1.5}":                       `hub.quota: write a whole number, not "1.5"`,
		"env: {ENROLLER_FLEETS: {a: b}}":          "put it in quotes",
		"steps:\n- then: 10":                      "s.yaml:2: steps[0].then: write a duration such as",
		"steps:\n- then: -1m":                     "write a duration",
		"steps:\n- cluster: {name: a}":            "add the missing project and location",
		"steps:\n- cluster:\n  then: 1m":          "cluster has no value",
		"steps:\n- policy: {id: a}":               "add the missing doc",
		"steps:\n- {}":                            "the step does nothing",
		"steps:\n- {publish: a, events: drop}":    "has publish and events",
		"steps:\n- events: off":                   "write drop or deliver",
		"steps:\n- {publish: a, count: 2}":        "count goes with cluster",
		"given:\n- publish: a":                    "s.yaml:2: given[0]: given takes no time",
		"env: {}\nexpect: {record: null}":         `s.yaml:2: expect: the result has no key "record"; did you mean "records"?`,
		"env: {}\n---\nsteps: []":                 "one scenario per file",
		"expect: &loop {records: *loop}":          "contains itself",
		"steps: [{policy: {id: a/b, doc: null}}]": "without a slash",
	} {
		if _, err := Parse("s.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestCountAndInstancesAreBounded(t *testing.T) {
	for text, want := range map[string]string{
		"steps: [{cluster: {project: p, location: l, name: web, count: 10001}}]":      "s.yaml:1: steps[0]: count is 10001, and a step creates at most 10000",
		"given: [{cluster: {project: p, location: l, name: web}, count: 1000000000}]": "s.yaml:1: given[0]: count is 1000000000",
		"env: {}\nfunction: {instances: 101}":                                         "s.yaml:2: function: instances is 101; write a number from 1 to 100",
		"function: {instances: -1}":                                                   "instances is -1",
	} {
		if _, err := Parse("s.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
	parse(t, "{function: {instances: 100}, steps: [{cluster: {project: p, location: l, name: web, count: 10000}}]}")
}
