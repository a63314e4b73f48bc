package test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/fleet-enroller/enroller/internal/scenario"
	"github.com/fleet-enroller/enroller/internal/testenv"
)

// TestScenariosWithQuietStates plays the scenarios that turn on health again, with a Hub that does
// not touch a state which a write leaves equal. Each must still end as its file expects.
func TestScenariosWithQuietStates(t *testing.T) {
	testenv.Slow(t, "plays the rollouts' scenarios a second time")
	t.Parallel()
	for _, folder := range []string{"gate", "health", "rollout", "truth"} {
		files, err := filepath.Glob(filepath.Join("scenarios", folder, "*.yaml"))
		if err != nil || len(files) == 0 {
			t.Fatalf("found %d scenarios in %s, with error %v", len(files), folder, err)
		}
		for _, file := range files {
			base := strings.TrimSuffix(file, ".yaml")
			s := loadScenarioFile(t, base)
			if s.Hub.States != "" {
				continue // it is about one setting
			}
			s.Hub.States = "quiet"
			t.Run(folder+"/"+filepath.Base(base), func(t *testing.T) {
				t.Parallel()
				world, err := scenario.New(s, scenario.Options{})
				if err != nil {
					t.Fatal(err)
				}
				defer world.Close()
				if _, err := world.Play(s); err != nil {
					t.Error(err)
				}
			})
		}
	}
}
