package enroll

import (
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
)

func TestHealthAfterAWrite(t *testing.T) {
	const healthy, pending, inError = feature.Healthy, feature.Pending, feature.Error
	atNoon := landing{earliest: noon, readBack: noon}
	slow := landing{earliest: noon, readBack: minute(10)}
	old := func(health feature.Health) feature.State { return feature.State{Health: health, UpdatedAt: ago(day)} }
	newer := func(health feature.Health) feature.State {
		return feature.State{Health: health, UpdatedAt: fromNow(10 * time.Second)}
	}
	echo := feature.State{Health: healthy, UpdatedAt: ago(day), EchoesSpec: true}
	tests := []struct {
		name  string
		write landing
		state feature.State
		now   time.Time
		want  feature.Health
	}{
		{name: "we never wrote", state: old(healthy), now: noon, want: healthy},
		{name: "we never wrote, and it has no time", state: feature.State{Health: healthy}, now: noon, want: healthy},
		{name: "no state, however long", write: atNoon, now: minute(60), want: pending},
		{name: "newer", write: atNoon, state: newer(healthy), now: minute(1), want: healthy},
		{name: "newer, within the first minute", write: atNoon, state: newer(healthy), now: fromNow(59 * time.Second), want: pending},
		{name: "a newer error counts at once", write: atNoon, state: newer(inError), now: fromNow(20 * time.Second), want: inError},
		{name: "an echo needs no newer time", write: atNoon, state: echo, now: minute(1), want: healthy},
		{name: "an echo within the first minute", write: atNoon, state: echo, now: fromNow(59 * time.Second), want: pending},
		{name: "unchanged for four minutes", write: atNoon, state: old(healthy), now: minute(4), want: pending},
		{name: "unchanged for five", write: atNoon, state: old(healthy), now: minute(5), want: healthy},
		{name: "an error from before the write", write: atNoon, state: old(inError), now: minute(4), want: pending},
		{name: "an error that the write did not mend", write: atNoon, state: old(inError), now: minute(5), want: inError},
		{name: "waiting makes nothing healthy", write: atNoon, state: old(pending), now: minute(60), want: pending},
		{name: "the minutes count from the read-back", write: slow, state: old(healthy), now: minute(14), want: pending},
		{name: "and then end", write: slow, state: old(healthy), now: minute(15), want: healthy},
	}
	for _, tt := range tests {
		got, _ := healthAfter(tt.write, tt.state, tt.now)
		checkEqual(t, tt.name, got, tt.want)
	}
}
