package faults

import (
	"encoding/json"
	"maps"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fleet-enroller/enroller/internal/sandbox/clock"
	"github.com/fleet-enroller/enroller/internal/sandbox/googleapis"
)

const (
	good      = "good"
	typo      = "typo" + badSuffix
	otherTypo = "other" + badSuffix
)

// script writes a timeline by hand, in minutes. At minute 0 the policy base gives typo to clusters a to d,
// which have had good since long before.
type script struct{ timeline }

func minute(n int) time.Time { return clock.Start.Add(time.Duration(n) * time.Minute) }

func newScript(firstWave, maxFailures int) *script {
	s := &script{timeline{delays: delays{toHalt: 12 * time.Minute, toNotice: 3 * time.Minute}}}
	start := situation{
		at:          minute(-60),
		firstWave:   firstWave,
		maxFailures: maxFailures,
		directories: map[string]string{"base": good},
		clusters:    map[string]clusterSituation{},
	}
	for _, name := range []string{"a", "b", "c", "d"} {
		start.clusters[name] = clusterSituation{wants: want{policy: "base", directory: good}}
		s.function(-59, name, good)
	}
	s.situations = []situation{start}
	s.step(-50, func(*situation) {})
	s.edit(0, "base", typo)
	return s
}

func (s *script) step(at int, change func(*situation)) {
	next := s.latest()
	next.at = minute(at)
	next.underway = true
	next.saved, next.edited = false, false
	next.directories = maps.Clone(next.directories)
	next.clusters = maps.Clone(next.clusters)
	change(&next)
	s.situations = append(s.situations, next)
}

// edit has a policy give a directory to every cluster.
func (s *script) edit(at int, policy, directory string) {
	s.step(at, func(next *situation) {
		next.saved, next.edited = true, true
		next.directories[policy] = directory
		for name, c := range next.clusters {
			c.wants = want{policy: policy, directory: directory}
			next.clusters[name] = c
		}
	})
}

func (s *script) resume(at, maxFailures int) {
	s.step(at, func(next *situation) {
		next.saved = true
		next.maxFailures = maxFailures
	})
}

func (s *script) change(at int, name string, change func(*clusterSituation)) {
	s.step(at, func(next *situation) {
		c := next.clusters[name]
		change(&c)
		next.clusters[name] = c
	})
}

func (s *script) hide(at int, name string, hidden bool) {
	s.change(at, name, func(c *clusterSituation) { c.hidden = hidden })
}

func (s *script) relabel(at int, name string, to want) {
	s.change(at, name, func(c *clusterSituation) { c.wants = to })
}

func (s *script) person(at int, name, directory string) {
	s.writes = append(s.writes, write{at: minute(at), cluster: name, feature: configSync, spec: directory, directory: directory})
}

func (s *script) function(at int, name, directory string) {
	s.person(at, name, directory)
	s.writes[len(s.writes)-1].byFunction = true
}

func TestCheckWaves(t *testing.T) {
	bWide, bHalted := "b "+tooWide, "b "+afterHalt
	// In each case, a gets typo at minute 1.
	for name, c := range map[string]struct {
		firstWave, maxFailures int // the first wave is 1 unless given
		then                   func(s *script)
		want                   []string
	}{
		"one cluster": {then: func(*script) {}},
		"a second at once": {want: []string{bWide}, then: func(s *script) {
			s.function(1, "b", typo)
		}},
		"a second after the halt": {want: []string{bWide, bHalted}, then: func(s *script) {
			s.function(13, "b", typo)
		}},
		"a first wave of two": {firstWave: 2, want: []string{"c " + tooWide}, then: func(s *script) {
			s.function(1, "b", typo)
			s.function(1, "c", typo)
		}},
		"the rest of a first wave, after the halt": {firstWave: 2, want: []string{bHalted}, then: func(s *script) {
			s.function(20, "b", typo)
		}},
		"one failure is tolerated": {maxFailures: 1, want: []string{"c " + tooWide, "c " + afterHalt}, then: func(s *script) {
			s.function(20, "b", typo)
			s.function(40, "c", typo)
		}},
		"maxFailures is raised": {then: func(s *script) {
			s.resume(20, 1)
			s.function(21, "b", typo)
		}},
		"maxFailures is raised only afterwards": {want: []string{bWide, bHalted}, then: func(s *script) {
			s.function(19, "b", typo)
			s.resume(20, 1)
		}},
		"a good directory spreads freely": {then: func(s *script) {
			s.edit(20, "base", good)
			s.function(21, "b", good)
			s.function(21, "c", good)
		}},
		"someone else spreads it": {then: func(s *script) {
			s.person(20, "b", typo)
			s.function(21, "b", typo) // another field; it had the directory already
		}},

		"hidden before its failure is seen: one stand-in": {want: []string{"c " + tooWide}, then: func(s *script) {
			s.hide(5, "a", true)
			s.function(65, "b", typo)
			s.function(66, "c", typo)
		}},
		"hidden only after the halt": {want: []string{bWide, bHalted}, then: func(s *script) {
			s.hide(20, "a", true)
			s.function(90, "b", typo)
		}},
		"hidden only after the next write": {want: []string{bWide}, then: func(s *script) {
			s.function(2, "b", typo)
			s.hide(5, "a", true)
		}},
		"a rewrite puts the failure off": {then: func(s *script) {
			s.function(5, "a", typo)
			s.hide(15, "a", true)
			s.function(70, "b", typo)
		}},
		"unmatched before its failure is seen": {then: func(s *script) {
			s.relabel(3, "a", want{})
			s.function(65, "b", typo)
		}},
		"unmatched after the halt": {want: []string{bWide, bHalted}, then: func(s *script) {
			s.relabel(20, "a", want{})
			s.resume(21, 0)
			s.function(25, "b", typo)
		}},
		"replaced before its failure is seen": {then: func(s *script) {
			s.person(4, "a", "")
			s.function(5, "b", typo)
		}},
		"the failed cluster is deleted": {then: func(s *script) {
			s.change(20, "a", func(c *clusterSituation) { c.deleted = true })
			s.function(21, "b", typo)
		}},

		"two policies each have a first wave": {then: func(s *script) {
			s.step(1, func(next *situation) { next.directories["gold"] = typo })
			s.function(2, "b", typo)
		}},
		"renamed after the halt": {want: []string{bHalted}, then: func(s *script) {
			s.edit(20, "renamed", typo)
			s.function(22, "b", typo)
		}},
		"off and on after the halt": {want: []string{bWide, bHalted}, then: func(s *script) {
			s.edit(20, "base", "")
			s.edit(25, "base", typo)
			s.function(27, "b", typo)
		}},
		"rolled back and tried again": {then: func(s *script) {
			s.edit(20, "base", good)
			s.function(21, "a", good)
			s.edit(40, "base", typo)
			s.function(41, "b", typo)
		}},
		"mended by a label, with no save": {want: []string{bWide, bHalted}, then: func(s *script) {
			s.relabel(20, "a", want{policy: "gold", directory: good})
			s.function(21, "a", good)
			s.function(40, "b", typo)
		}},

		"a repair is overwritten": {want: []string{"a " + afterHalt}, then: func(s *script) {
			s.person(20, "a", "repaired")
			s.function(21, "a", typo)
		}},
		"a removed spec is written again on a resume": {want: []string{"a " + afterHalt}, then: func(s *script) {
			s.person(20, "a", "")
			s.resume(25, 0)
			s.function(26, "a", typo)
		}},
		"after an edit, only the failed cluster may get it again": {want: []string{bWide, bHalted}, then: func(s *script) {
			s.person(20, "a", "repaired")
			s.edit(25, "base", typo)
			s.function(26, "a", typo)
			s.function(26, "b", typo)
		}},
		"a bad fix goes to the failed cluster, and too far": {want: []string{"c " + tooWide}, then: func(s *script) {
			s.edit(20, "base", otherTypo)
			s.function(21, "a", otherTypo)
			s.function(21, "b", otherTypo)
			s.function(21, "c", otherTypo)
		}},
		"a cluster that has recovered counts again": {want: []string{bWide}, then: func(s *script) {
			s.edit(20, "base", good)
			s.function(21, "a", good)
			s.edit(60, "base", otherTypo)
			s.function(61, "a", otherTypo)
			s.function(61, "b", otherTypo)
		}},
		"a cluster that was failing is not counted": {then: func(s *script) {
			s.person(1, "b", otherTypo)
			s.function(2, "b", typo)
		}},
		"clusters whose writes were undone are an edit's first wave": {then: func(s *script) {
			s.edit(20, "base", "v2")
			s.function(40, "b", "v2")
			s.function(40, "c", "v2")
			s.person(41, "b", good)
			s.person(41, "c", good)
			s.edit(50, "base", otherTypo)
			s.function(51, "b", otherTypo)
			s.function(51, "c", otherTypo)
		}},
		"clusters that people changed at rest are not": {want: []string{"c " + tooWide}, then: func(s *script) {
			s.person(41, "b", "theirs")
			s.person(41, "c", "theirs")
			s.edit(50, "base", otherTypo)
			s.function(51, "b", otherTypo)
			s.function(51, "c", otherTypo)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScript(max(c.firstWave, 1), c.maxFailures)
			s.function(1, "a", typo)
			c.then(s)
			breaches, _ := checkWaves(s.timeline)
			var got []string
			for _, b := range breaches {
				got = append(got, b.cluster+" "+b.rule)
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("breaches (-want +got):\n%s", diff)
			}
		})
	}
}

func TestAnObstacleThatEndedBeforeTheWriteIsNoExcuse(t *testing.T) {
	s := newScript(1, 0)
	s.hide(0, "a", true)
	s.hide(30, "a", false)
	s.function(30, "a", typo)
	s.function(30, "b", typo)
	if breaches, judged := checkWaves(s.timeline); len(breaches) != 1 || judged != 2 {
		t.Errorf("got %v of %d writes, want one breach of two", breaches, judged)
	}
}

func TestWaveSize(t *testing.T) {
	for _, c := range []struct {
		wave        any
		total, want int
	}{
		{wave: 2, total: 6, want: 2},
		{wave: "20%", total: 5, want: 1},
		{wave: "20%", total: 6, want: 2},
	} {
		if got := waveSize(c.wave, c.total); got != c.want {
			t.Errorf("waveSize(%v, %d) = %d, want %d", c.wave, c.total, got, c.want)
		}
	}
}

func TestWritesToKeepsExistingClustersOnly(t *testing.T) {
	const spec = `{"configSync":{"git":{"policyDir":"v1"}}}`
	got := writesTo(map[string]string{"id-1": "a"}, []googleapis.SpecChange{
		{ClusterID: "id-1", Feature: configSync, By: googleapis.ByFunction, Spec: json.RawMessage(spec)},
		{ClusterID: "id-2", Feature: configSync, By: googleapis.ByFunction, Spec: json.RawMessage(spec)},
		{ClusterID: "id-1", Feature: configSync, By: googleapis.ByHub},
	})
	want := []write{
		{cluster: "a", feature: configSync, byFunction: true, spec: spec, directory: "v1"},
		{cluster: "a", feature: configSync},
	}
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(write{})); diff != "" {
		t.Error(diff)
	}
}
