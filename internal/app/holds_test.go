package app

import (
	"testing"
	"time"
)

func TestPauseAfterHolds(t *testing.T) {
	for count, want := range map[int]time.Duration{0: 0, 4: 0, 50: 10 * time.Minute, 2000: time.Hour} {
		if got := pauseAfterHolds(count); got != want {
			t.Errorf("after %d holds the pause is %v, want %v", count, got, want)
		}
	}
}
