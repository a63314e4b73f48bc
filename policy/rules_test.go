package policy

import (
	"testing"

	"github.com/fleet-enroller/enroller/internal/feature"
)

func TestCycleFrom(t *testing.T) {
	type order = map[feature.Name][]feature.Name
	for _, c := range []struct {
		order order
		want  string
	}{
		{order: order{"a": {"b"}, "b": {"c"}}, want: ""},
		{order: order{"a": {"b"}, "b": {"c"}, "c": {"b"}}, want: ""},
		{order: order{"a": {"a"}}, want: "a after a"},
		{order: order{"a": {"b", "c"}, "b": {"c"}, "c": {"a"}}, want: "a after c after a"},
	} {
		if got := spellCycle(cycleFrom(c.order, "a")); got != c.want {
			t.Errorf("%v: got %q, want %q", c.order, got, c.want)
		}
	}
}

func TestIsUsableGlob(t *testing.T) {
	for glob, want := range map[string]bool{
		"web": true, "web-*": true, "web-[a-c]?": true, "example.*:web": true,
		"": false, "web-[": false, "^web": false, "web.*": false, "web|api": false,
	} {
		if got := isUsableGlob(glob); got != want {
			t.Errorf("isUsableGlob(%q) = %v", glob, got)
		}
	}
}

func TestDurationsAreSpeltAsTheAPIDoes(t *testing.T) {
	for text, want := range map[string]string{"0": "0s", "1000s": "1000s", "7d": "604800s", "1.5s": "1.500s", "1us": "0.000001s"} {
		length, err := parseDuration(text)
		if got := apiDuration(length); err != nil || got != want {
			t.Errorf("%s: got %s, %v, want %s", text, got, err, want)
		}
	}
}

func TestNearest(t *testing.T) {
	spellings := map[string]string{"syncrepo": "syncRepo", "syncrev": "syncRev", "git": "git"}
	for typed, want := range map[string]string{
		"sync_rpo": "syncRepo", "repo": "syncRepo", "gti": "git", "x": "", "branch": "", "": "",
	} {
		if got := nearest(typed, spellings); got != want {
			t.Errorf("nearest(%q) = %q, want %q", typed, got, want)
		}
	}
}
