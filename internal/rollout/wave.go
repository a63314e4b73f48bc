package rollout

import (
	"math"

	"github.com/fleet-enroller/enroller/policy"
)

// Wave is how far one change has got. The zero value is its first wave.
type Wave struct {
	// Opened counts the waves opened after the first.
	Opened int `json:"opened,omitempty"`
	// Index is the wave's position in the policy's list, where waves that would add no cluster are skipped.
	Index int `json:"index,omitempty"`
	// After is the number of the last place before the wave.
	After int64 `json:"after,omitempty"`
}

func waveKey(c Change) string { return c.Field + "=" + c.Value }

// tally is where the clusters stand with one change.
type tally struct {
	// placed counts the clusters that have had a place, and waiting those that ask for one.
	placed, waiting int
	// unended counts the places that a wave still has to wait for.
	unended int
	// remedies counts the places that went to clusters which an earlier change had made fail.
	remedies int
	// proven says that a place of the present wave has ended in proof.
	proven bool
}

// admit reports whether one more cluster may have a change, and returns the wave that it would be in.
// lastNumber is that of the latest place.
func (w Wave) admit(t tally, waves []policy.Wave, lastNumber int64) (Wave, bool) {
	total := t.placed + t.waiting
	size := waveSize(waves, w.Index, total)
	if w.Opened == 0 && t.remedies > 0 {
		size = t.remedies // the clusters that failed are the first wave
	}
	switch {
	case t.placed < size:
		return w, true
	case t.unended > 0:
		return w, false
	case !t.proven:
		return w, true // the wave showed nothing, so one more cluster stands in
	}
	next := Wave{Opened: w.Opened + 1, Index: w.Index, After: lastNumber}
	for waveSize(waves, next.Index, total) <= t.placed {
		next.Index++
	}
	return next, true
}

// waveSize returns how many clusters may have a change once the wave at index is open. The last has no limit.
func waveSize(waves []policy.Wave, index, total int) int {
	if index >= len(waves)-1 {
		return math.MaxInt
	}
	size := 0
	for _, wave := range waves[:index+1] {
		share := int(math.Ceil(wave.Percent * float64(total) / 100))
		size = max(size, wave.Count, share)
	}
	return size
}
