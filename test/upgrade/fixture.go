package upgrade

import (
	"path/filepath"
	"time"

	"github.com/fleet-enroller/enroller/internal/sandbox/firestored"
	"github.com/fleet-enroller/enroller/internal/scenario"
)

// RecordingFile is the name of a fixture's Recording.
const RecordingFile = "recorded.yaml"

// Recording is what a release did with a fixture's two scenarios.
type Recording struct {
	// Release is the commit that was recorded.
	Release string `yaml:"release"`
	// Before has an entry for each step of before.yaml.
	Before []StepBefore `yaml:"before"`

	// UpgradeAt is when before.yaml ended. The next three fields are as of then.
	UpgradeAt time.Time `yaml:"upgradeAt"`
	// ClusterIDs and MembershipUniqueIDs hold the ids that Google chose, by resource name.
	ClusterIDs          map[string]string     `yaml:"clusterIds"`
	MembershipUniqueIDs map[string]string     `yaml:"membershipUniqueIds"`
	Firestore           []firestored.Document `yaml:"firestore"`

	// After has an entry for each step of after.yaml.
	After []StepAfter `yaml:"after"`
}

// StepBefore is what the release did to Google in a step before the upgrade.
type StepBefore struct {
	StartedAt time.Time `yaml:"startedAt"`
	Requests  []Request `yaml:"requests,omitempty"`
}

// Request is a write that Google accepted, complete enough to be sent again.
type Request struct {
	At     time.Time `yaml:"at"`
	Method string    `yaml:"method"`
	URL    string    `yaml:"url"`
	Body   string    `yaml:"body,omitempty"`
	// Operation names the operation that it started.
	Operation string `yaml:"operation"`
}

// StepAfter is what the release, still running, did in a step after the upgrade.
type StepAfter struct {
	// Writes is in the form that the function Writes gives.
	Writes []string `yaml:"writes,omitempty"`
	// Specs is what MemberSpecs gave at the end of the step.
	Specs map[string]string `yaml:"specs,omitempty"`
	// Changed lists, by document, the dump's values that the release first changed or removed in this step.
	Changed map[string][]string `yaml:"changed,omitempty"`
}

// Scenarios reads the two scenarios of the fixture in dir.
func Scenarios(dir string) (before, after *scenario.Scenario, err error) {
	before, err = scenario.Load(filepath.Join(dir, "before.yaml"))
	if err != nil {
		return nil, nil, err
	}
	after, err = scenario.Load(filepath.Join(dir, "after.yaml"))
	return before, after, err
}
