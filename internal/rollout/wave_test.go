package rollout

import (
	"testing"

	"github.com/fleet-enroller/enroller/policy"
)

func TestAdmit(t *testing.T) {
	const lastNumber = 70
	usual := []policy.Wave{{Count: 1}, {Percent: 10}, {Percent: 100}}
	second := Wave{Opened: 1, Floor: 1, After: 7}
	tests := []struct {
		name  string
		waves []policy.Wave
		wave  Wave
		tally tally
		// proofFailed says that no place is proven any more, though a later wave is open.
		proofFailed bool
		want        Wave
		admitted    bool
	}{
		{name: "the first cluster", waves: usual, tally: tally{waiting: 100}, admitted: true},
		{name: "the first wave is full", waves: usual, tally: tally{placed: 1, waiting: 99, unended: 1}},
		{name: "a stand-in stays in the wave", waves: usual, tally: tally{placed: 1, waiting: 99}, admitted: true},
		{name: "proof opens the next", waves: usual, tally: tally{placed: 1, waiting: 99, proven: true}, want: Wave{Opened: 1, Floor: 1, After: lastNumber}, admitted: true},
		{name: "but not while a place has yet to end", waves: usual, wave: second, tally: tally{placed: 10, waiting: 90, unended: 1, proven: true}, want: second},
		{name: "a share is of all the clusters", waves: usual, wave: second, tally: tally{placed: 9, waiting: 91, unended: 8}, want: second, admitted: true},
		{name: "and is rounded up", waves: usual, wave: second, tally: tally{placed: 10, waiting: 91, unended: 9}, want: second, admitted: true},
		{name: "a wave that would add nobody is skipped", waves: usual, wave: second, tally: tally{placed: 9, waiting: 1, unended: 8}, want: second, admitted: true},
		{name: "but counts again when the total grows", waves: usual, wave: second, tally: tally{placed: 10, waiting: 90, unended: 9}, want: second},
		{name: "the only proof has since failed", waves: usual, wave: second, tally: tally{placed: 2, waiting: 98, unended: 1}, proofFailed: true},
		{
			name: "a share is never less than a count before it", waves: []policy.Wave{{Count: 5}, {Percent: 10}, {Percent: 100}},
			wave: second, tally: tally{placed: 4, waiting: 16, unended: 3}, want: second, admitted: true,
		},
		{name: "a single wave takes everyone", waves: []policy.Wave{{Percent: 100}}, tally: tally{placed: 99, waiting: 1, unended: 99}, admitted: true},
		{name: "remedies are the whole first wave", waves: []policy.Wave{{Count: 5}, {Percent: 100}}, tally: tally{placed: 2, waiting: 98, unended: 2, remedies: 2}},
		{name: "they do not narrow a later one", waves: usual, wave: second, tally: tally{placed: 3, waiting: 97, unended: 1, remedies: 2}, want: second, admitted: true},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			tt.tally.everProven = (tt.tally.proven || tt.wave.Opened > 0) && !tt.proofFailed
			got, admitted := tt.wave.admit(tt.tally, tt.waves, lastNumber)
			if got != tt.want || admitted != tt.admitted {
				t.Errorf("got %+v, %t; want %+v, %t", got, admitted, tt.want, tt.admitted)
			}
		})
	}
}
