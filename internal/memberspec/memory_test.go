package memberspec

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestMemory(t *testing.T) {
	// The writes are told apart by a number.
	seen := func(n string) Write { return landed(settings{dir: n}, nil) }
	unseen := func(n string) Write { return sent(settings{dir: n}, nil) }
	with := func(w Write) func(Memory) Memory {
		return func(m Memory) Memory { return m.With(w) }
	}
	asReadBack := seen("2")
	asReadBack.Spec = settings{dir: "2", version: "1.20.0"}.fields()

	tests := []struct {
		name   string
		before []Write
		change func(Memory) Memory
		want   []Write
	}{
		{
			name:   "With adds a write last",
			before: []Write{seen("1")},
			change: with(unseen("2")),
			want:   []Write{seen("1"), unseen("2")},
		},
		{
			name:   "With gives repeats of a write that never landed one place",
			before: []Write{unseen("1"), seen("2")},
			change: with(unseen("1")),
			want:   []Write{seen("2"), unseen("1")},
		},
		{
			name:   "With keeps a write that landed when it is sent again",
			before: []Write{seen("1")},
			change: with(unseen("1")),
			want:   []Write{seen("1"), unseen("1")},
		},
		{
			name:   "With keeps the last six",
			before: []Write{seen("1"), seen("2"), seen("3"), seen("4"), seen("5"), seen("6")},
			change: with(unseen("7")),
			want:   []Write{seen("2"), seen("3"), seen("4"), seen("5"), seen("6"), unseen("7")},
		},
		{
			name:   "With forgets a write that never landed first",
			before: []Write{seen("1"), seen("2"), unseen("3"), unseen("4"), seen("5"), seen("6")},
			change: with(unseen("7")),
			want:   []Write{seen("1"), seen("2"), unseen("4"), seen("5"), seen("6"), unseen("7")},
		},
		{
			name:   "With keeps the latest write, which may yet land",
			before: []Write{seen("1"), seen("2"), seen("3"), seen("4"), seen("5"), unseen("6")},
			change: with(unseen("7")),
			want:   []Write{seen("2"), seen("3"), seen("4"), seen("5"), unseen("6"), unseen("7")},
		},
		{
			name:   "WithoutFailedWrite forgets the latest write",
			before: []Write{unseen("1"), unseen("2")},
			change: Memory.WithoutFailedWrite,
			want:   []Write{unseen("1")},
		},
		{
			name:   "WithoutFailedWrite keeps one that has been read back",
			before: []Write{unseen("1"), seen("2")},
			change: Memory.WithoutFailedWrite,
			want:   []Write{unseen("1"), seen("2")},
		},
		{
			name:   "WithoutFailedWrite of no writes",
			change: Memory.WithoutFailedWrite,
		},
		{
			name:   "a write after a failed one takes its place",
			before: []Write{seen("1"), unseen("2")},
			change: func(m Memory) Memory { return m.WithoutFailedWrite().With(unseen("3")) },
			want:   []Write{seen("1"), unseen("3")},
		},
		{
			name:   "withLatestConfirmed keeps the spec as it was read back",
			before: []Write{unseen("1"), unseen("2")},
			change: func(m Memory) Memory { return m.withLatestConfirmed(asReadBack.Spec) },
			want:   []Write{unseen("1"), asReadBack},
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			old := weWrote(tt.before...)
			before := snapshot(t, old)
			if diff := cmp.Diff(tt.want, tt.change(old).Writes, cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("writes (-want +got):\n%s", diff)
			}
			if diff := cmp.Diff(before, snapshot(t, old)); diff != "" {
				t.Errorf("the old value changed (-before +after):\n%s", diff)
			}
		})
	}
}
