package smoke

import (
	"testing"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
)

func TestEveryFeatureHasATrialThatShows(t *testing.T) {
	for _, def := range feature.All {
		if !showsTrial(def, enroll.MemberFeature{Spec: trials[def.Name].spec}) {
			t.Errorf("%s needs a row in trials", def.Name)
		}
		if showsTrial(def, enroll.MemberFeature{Spec: feature.Spec{"version": "1.22.2"}}) {
			t.Errorf("the trial of %s would seem to show in an entry that lacks it", def.Name)
		}
	}
}
