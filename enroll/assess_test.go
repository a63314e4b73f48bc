package enroll

import (
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// The command line's clock may be behind the function's, as it is beside a sandbox that runs fast.
func TestAClockThatIsBehindTheRecordFindsNothingNew(t *testing.T) {
	stamped := func(in *Input) { in.Last.UpdatedAt = in.Now }
	healthy := story{
		policies(wantsMesh), sentAndDone, liveMesh(automaticMesh, "USER"), recorded,
		later(5 * time.Minute), meshReports(feature.Healthy), recorded, stamped,
	}
	assessment, _ := assess(t, append(healthy, later(-time.Hour)))
	checkEqual(t, "health", assessment.Result.Record.Features[feature.ServiceMesh].Health, feature.Healthy)
}
