package faults

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/internal/scenario"
	"github.com/fleet-enroller/enroller/internal/testenv"
)

var (
	histories = flag.Int("histories", 60, "how many random histories to run")
	firstSeed = flag.Int("seed", 1, "the first history's seed")
	workers   = flag.Int("workers", 2, "how many histories run at once")
)

func TestHistoriesConverge(t *testing.T) {
	testenv.Slow(t, "plays dozens of random histories")
	const mostFailures = 10
	defer debug.SetGCPercent(debug.SetGCPercent(800)) // each history is short-lived garbage
	var next, failures, writes atomic.Int64
	var group sync.WaitGroup
	for range *workers {
		group.Go(func() {
			for i := next.Add(1); i <= int64(*histories) && failures.Load() < mostFailures; i = next.Add(1) {
				seed := *firstSeed + int(i) - 1
				h := newHistory(seed)
				wrong, n := h.run()
				if writes.Add(int64(n)); len(wrong) > 0 {
					failures.Add(1)
					replay, _ := json.Marshal(h.Scenario)
					t.Errorf("seed %d:\n  %s\nRun it alone with -seed %[1]d -histories 1, or give this to enroller simulate:\n%[3]s", seed, strings.Join(wrong, "\n  "), replay)
				}
			}
		})
	}
	group.Wait()
	t.Logf("%d histories, %d writes to Google checked", min(int(next.Load()), *histories), writes.Load())
}

// run plays the history, lets things settle, and returns the invariants that do not hold.
func (h *history) run() (wrong []string, writes int) {
	w := &watch{history: h, wrote: map[string]bool{}, lastWriter: map[string]*delivery{},
		given: map[string]map[string]bool{}}
	world, err := scenario.New(&h.Scenario, scenario.Options{Remote: w, REST: func(next http.RoundTripper) http.RoundTripper { return watched{w, next} }})
	if err != nil {
		return []string{err.Error()}, 0
	}
	defer world.Close()
	w.world = world
	play := func(steps []scenario.Step) {
		for _, step := range steps {
			if err := world.Apply(step); err != nil {
				w.wrong = append(w.wrong, err.Error())
			}
		}
	}
	// Each wait is added to the scenario, so that its replay ends where the check did.
	wait := func(d time.Duration) {
		h.Steps = append(h.Steps, scenario.Step{Then: after(d)})
		play(h.Steps[len(h.Steps)-1:])
	}
	play(h.Steps)
	const mostWaits = 8
	for waits := 0; len(h.judge(look(world), w)) > 0 || !atRest(world); waits++ {
		if waits == mostWaits {
			return append(append(w.wrong, "not settled four hours later"), h.judge(look(world), w)...), w.writes
		}
		// One policy's bad revision can halt the other's rollout too. A person then saves that policy again,
		// and if that does not help, raises maxFailures.
		for _, id := range []string{"base", "gold"} {
			if p := h.policies[id]; p != nil && halted(world, id) {
				h.soak, h.maxFailures = fmt.Sprintf("%ds", waits+1), 10*waits
				h.Steps = append(h.Steps, scenario.Step{Policy: &scenario.Policy{ID: id, Doc: h.document(p)}, Then: after(0)})
				play(h.Steps[len(h.Steps)-1:])
			}
		}
		wait(30 * time.Minute)
	}
	before := w.writes
	wait(61 * time.Minute)
	if w.writes != before {
		w.wrong = append(w.wrong, fmt.Sprintf("one more sweep made %d writes", w.writes-before))
	}
	return append(w.wrong, h.judge(look(world), w)...), w.writes
}

// atRest reports whether no policy has anything left to do.
func atRest(w *scenario.World) bool {
	for _, status := range w.Sandbox.Firestore.List(w.Config.Project, w.Config.Database, "policyStatus") {
		if rollout, _ := status["rollout"].(map[string]any); status["nextAttemptAt"] != nil || rollout["state"] != nil && rollout["state"] != "Complete" {
			return false
		}
	}
	return true
}

func halted(w *scenario.World, id string) bool {
	rollout, _ := w.Sandbox.Firestore.List(w.Config.Project, w.Config.Database, "policyStatus")[id]["rollout"].(map[string]any)
	return rollout["state"] == "Halted"
}

func TestASeedRepeatsItsRun(t *testing.T) {
	results := map[string]bool{}
	for range 2 {
		// Through the scenario's own text, as a replay would be.
		text, err := json.Marshal(newHistory(7).Scenario)
		if err != nil {
			t.Fatal(err)
		}
		s, err := scenario.Parse("replay", text)
		if err != nil {
			t.Fatal(err)
		}
		result, err := scenario.Run(s, scenario.Options{})
		if err != nil || len(result.Calls) == 0 {
			t.Fatalf("no calls, or %v", err)
		}
		text, _ = json.Marshal(result)
		results[string(text)] = true
	}
	if len(results) != 1 {
		t.Error("two runs of one scenario differ")
	}
}
