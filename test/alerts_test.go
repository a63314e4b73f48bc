package test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fleet-enroller/enroller/internal/scenario"
	"github.com/fleet-enroller/enroller/internal/testenv"
)

// troubledWorld has a cluster that stays blocked and a policy that stays invalid.
const troubledWorld = `
projects: [{id: acme-prod, number: "200", parent: organizations/1}]
given:
  - policy: {id: prod, doc: {mode: enforce, match: {projects: [acme-prod]}, features: {policycontroller: {}}}}
steps:
  - policy: {id: typo, doc: {mode: enforce, match: {projects: [acme-lab]}, feetures: {}}}
  - cluster: {project: acme-prod, location: europe-west4, name: web}
    then: 3h
`

func TestAlertsLinkToTheRunbook(t *testing.T) {
	t.Parallel()
	var anchors []string
	for _, heading := range captured(`(?m)^## (.+)$`, projectFile(t, "docs/runbook.md")) {
		anchors = append(anchors, anchorOf(heading))
	}
	for name, entry := range declaredAlerts(t) {
		if !slices.Contains(anchors, name) {
			t.Errorf("docs/runbook.md has no section #%s for the alert %s", name, entry)
		}
	}
}

func TestAlertsWatchEventsThatAreLogged(t *testing.T) {
	t.Parallel()
	logged, watched := eventsInSource(t), 0
	maps.Copy(logged, eventsInTroubledWorld(t))
	for name, entry := range declaredAlerts(t) {
		for _, event := range captured(`\bevent += "(\w+)"`, entry) {
			watched++
			fields, ok := logged[event]
			if !ok {
				t.Errorf("%s watches %q, which the function never logs", name, event)
			}
			for _, field := range captured(`"(\w+)"`, strings.Join(captured(`\bby += (.*)`, entry), "")) {
				if !slices.Contains(fields, field) {
					t.Errorf("%s is split by %q, but %s has only %v", name, field, event, fields)
				}
			}
		}
	}
	if watched == 0 {
		t.Error("found no alert on a log event")
	}
}

// declaredAlerts returns the text of each entry of local.alerts, as tofu fmt lays it out.
func declaredAlerts(t *testing.T) map[string]string {
	block := strings.Join(captured(`(?ms)^  alerts = \{$(.*?)^  \}$`, projectFile(t, "deploy/monitoring.tf")), "")
	alerts := map[string]string{}
	for _, m := range regexp.MustCompile(`(?ms)^    ([\w-]+) += \{(.*?)\}$`).FindAllStringSubmatch(block, -1) {
		alerts[m[1]] = m[2]
	}
	if titles := captured(`\b(title) += `, block); len(alerts) == 0 || len(alerts) != len(titles) {
		t.Fatalf("read %d alerts in deploy/monitoring.tf, which has %d titles", len(alerts), len(titles))
	}
	return alerts
}

// eventsInSource finds the log calls that spell out their event, in the packages that the function links.
func eventsInSource(t *testing.T) map[string][]string {
	call := regexp.MustCompile(`(?m)^\s*[\w.]*[lL]og\.\w+\(.*"event", "(\w+)"((?:.*,\n)*.*)`)
	const ownFiles = `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	events := map[string][]string{}
	for file := range strings.Lines(outputOf(t, testenv.Root(t), "go", "list", "-deps", "-f", ownFiles, ".")) {
		text, err := os.ReadFile(strings.TrimSpace(file))
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range call.FindAllStringSubmatch(string(text), -1) {
			events[m[1]] = append(events[m[1]], captured(`"(\w+)",`, m[2])...)
		}
	}
	return events
}

// eventsInTroubledWorld covers events whose names are put together at run time.
func eventsInTroubledWorld(t *testing.T) map[string][]string {
	s, err := scenario.Parse("troubled.yaml", []byte(troubledWorld))
	if err != nil {
		t.Fatal(err)
	}
	result, err := scenario.Run(s, scenario.Options{KeepLogs: true})
	if err != nil {
		t.Fatal(err)
	}
	events, counts := map[string][]string{}, map[string]int{}
	for _, line := range result.Logs {
		var entry map[string]any
		if err := json.Unmarshal(line, &entry); err != nil {
			t.Fatalf("log line %s: %v", line, err)
		}
		event, _ := entry["event"].(string)
		events[event] = slices.Sorted(maps.Keys(entry))
		counts[event]++
	}
	// An alert stays open only while its event keeps coming.
	for _, event := range []string{"stuck", "policyInvalid", "sweepFinished"} {
		if counts[event] < 2 {
			t.Errorf("%s was logged %d times in three hours, want it repeated by each sweep", event, counts[event])
		}
	}
	return events
}

func projectFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(testenv.Root(t), name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// captured returns the first group of each match.
func captured(pattern, text string) (groups []string) {
	for _, m := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		groups = append(groups, m[1])
	}
	return groups
}
