package enroll

import (
	"cmp"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
)

const (
	// stateLag is how long after a write a state that works may still be about the spec before it, whatever its time.
	stateLag = time.Minute
	// unchangedAfter is how long Hub is given to change a state after a write. One that it has left
	// alone for so long is taken to hold for the new spec too.
	unchangedAfter = 5 * time.Minute
)

// landing is the span in which a write took effect. It is zero where we have not written.
type landing struct{ earliest, readBack time.Time }

// healthAfter returns what a feature's state says about our latest write, and why that is not healthy.
// The record, the order of features and a rollout's watch all go by it.
//
// A state counts once it is newer than the write, or repeats the spec. Hub need not touch a state
// that a write leaves equal, so after some minutes it counts in any case. Until then it is Pending.
func healthAfter(write landing, state feature.State, now time.Time) (feature.Health, string) {
	waited := now.Sub(write.readBack)
	counts := state.UpdatedAt.After(write.earliest) || state.EchoesSpec || waited >= unchangedAfter
	tooSoonToTrust := isWorking(state.Health) && waited < stateLag
	if !counts || tooSoonToTrust {
		return feature.Pending, ""
	}
	return cmp.Or(state.Health, feature.Pending), feature.Redact(state.Message)
}

func isWorking(health feature.Health) bool {
	return health == feature.Healthy || health == feature.Warning
}

func isFailing(health feature.Health, overdue bool) bool {
	neverSettled := health == feature.Pending && overdue
	return health == feature.Error || neverSettled
}
