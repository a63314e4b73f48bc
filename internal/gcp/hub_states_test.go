package gcp

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/testenv"
)

// These tests read responses that people have published. SOURCES.md, beside them, says how each is to be read.

var sampleMember = enroll.MembershipName{Fleet: "acme-fleet", Location: "global", ID: "web"}

const readyMembership = "A ready membership"

// rightReadings returns the last column of the table in SOURCES.md, by file.
func rightReadings(t *testing.T) map[string]string {
	readings := map[string]string{}
	for line := range strings.Lines(hubState(t, "SOURCES.md")) {
		if cells := strings.Split(strings.Trim(line, "| \r\n"), " | "); strings.HasSuffix(cells[0], ".json`") {
			readings[strings.Trim(cells[0], "`")] = cells[len(cells)-1]
		}
	}
	return readings
}

func hubState(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(testenv.Shared(t, "hub-states", file))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// sampleState reads a feature's sample as the function does. A member that has no spec is judged as a managed mesh.
func sampleState(t *testing.T, file string) feature.State {
	t.Helper()
	body := hubState(t, file)
	var raw rawFeature
	if err := json.Unmarshal([]byte(body), &raw); err != nil {
		t.Fatal(err)
	}
	def := feature.Lookup(raw.Name)
	c, _ := clientOf(t, body)
	live, err := c.MemberFeatureV1(t.Context(), sampleMember, def.Name)
	if err != nil {
		t.Fatal(err)
	}
	if len(live.Spec) > 0 {
		return live.State
	}
	if live.State.Health != "" {
		t.Errorf("a member with no spec is %s", live.State.Health)
	}
	return def.ReadState(raw.MembershipStates["projects/100/locations/global/memberships/web"], feature.Spec{"management": "MANAGEMENT_AUTOMATIC"})
}

func TestRealStatesAreReadRightly(t *testing.T) {
	readings := rightReadings(t)
	files, err := filepath.Glob(filepath.Join(testenv.Shared(t, "hub-states"), "*.json"))
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d samples, with error %v", len(files), err)
	}
	for _, path := range files {
		file := filepath.Base(path)
		t.Run(file, func(t *testing.T) {
			switch want := readings[file]; want {
			case "":
				t.Error("SOURCES.md does not say how to read it")
			case readyMembership:
				c, _ := clientOf(t, hubState(t, file))
				m, err := c.Membership(t.Context(), sampleMember)
				if err != nil {
					t.Fatal(err)
				}
				if m.State != "READY" || m.Kind != "gke" || m.Link.Name != "web" || m.Issuer == "" {
					t.Errorf("got %+v", m)
				}
			default:
				if got := sampleState(t, file); string(got.Health) != want {
					t.Errorf("got %+v, want %s", got, want)
				}
			}
		})
	}
}

func TestRealStatesSayWhatRuns(t *testing.T) {
	if got := sampleState(t, "policycontroller-active-2026.json"); !got.IsInstalled() || got.Version != "1.23.2" {
		t.Errorf("Policy Controller: got %+v", got)
	}
	if got := sampleState(t, "mesh-active-2026.json"); !got.IsInstalled() || !strings.Contains(got.Notice, "2028-03-01") {
		t.Errorf("a mesh on ISTIOD: got %+v", got)
	}
	if got := sampleState(t, "mesh-just-written-2022.json"); got.IsInstalled() {
		t.Errorf("a mesh that has just been asked for: got %+v", got)
	}
}
