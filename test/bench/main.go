// Command bench gives the function, OpenTofu and gcloud the same work against the sandbox, and prints
// the tables of docs/performance.md. It needs Linux, for /proc. It may import anything.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/fleet-enroller/enroller/internal/app"
	"github.com/fleet-enroller/enroller/test/peers"
)

// Targets that are counts. The free quota is Firestore's, for a day.
const (
	mostCalls      = 10
	mostGrowth     = 1.2
	mostSweepCalls = 150
	freeReads      = 50_000
	freeWrites     = 20_000
)

func main() {
	alone := flag.Bool("alone", false, "time only the function, on 1, 100 and 1,000 clusters")
	flag.Parse()
	dir := must(os.MkdirTemp("", "enroller-bench"))
	defer func() { _ = os.RemoveAll(dir) }()
	b := bench{binary: filepath.Join(dir, "function")}
	must(0, run(exec.Command("go", "build", "-o", b.binary, "github.com/fleet-enroller/enroller/cmd/function")))

	fmt.Println("| Tool | Clusters | Sandbox | Seconds | Peak MiB | REST calls | REST bytes | Firestore reads, writes |\n|---|---|---|---|---|---|---|---|")
	if *alone {
		for _, n := range []int{1, 100, 1000} {
			b.function(simple(n), 5)
		}
		return
	}
	b.tools = must(peers.Find())
	b.instant()
	b.slow()
	b.scale()
	b.counted()
	fmt.Println("\n| Work | Target | Measured | Met |\n|---|---|---|---|")
	for _, line := range b.targets {
		fmt.Println(line)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

type bench struct {
	binary  string
	tools   peers.Tools
	targets []string
}

// row prints, and returns, the run with the median time.
func (b *bench) row(tool string, w work, runs int, do func() (measure, error)) measure {
	all := make([]measure, runs)
	for i := range all {
		all[i] = must(do())
	}
	slices.SortFunc(all, func(a, b measure) int { return cmp.Compare(a.took, b.took) })
	m, speed, firestore := all[runs/2], "instant", ""
	if m.peakMiB == 0 {
		log.Fatal("cannot read memory use from /proc")
	}
	if w.latency > 0 {
		speed = "slow"
	}
	if m.firestore.Reads > 0 {
		firestore = fmt.Sprintf("%d, %d", m.firestore.Reads, m.firestore.Writes)
	}
	fmt.Printf("| %s | %d | %s | %.2f | %.0f | %d | %d | %s |\n", tool, w.clusters, speed, m.took.Seconds(), m.peakMiB, m.calls, m.bytes, firestore)
	return m
}

func (b *bench) function(w work, runs int) measure {
	name := "Fleet Enroller"
	if w.fleets > 1 {
		name += fmt.Sprintf(", %d fleets, %d policies", w.fleets, w.policies)
	}
	if w.rate > 0 {
		name += fmt.Sprintf(", %d calls/s", w.rate)
	} else {
		name += ", no limit"
	}
	return b.row(name, w, runs, func() (measure, error) { return runFunction(b.binary, w) })
}

// tofu returns the fastest of the given degrees of parallelism.
func (b *bench) tofu(w work, runs int, degrees ...int) (best measure) {
	for _, n := range degrees {
		m := b.row(fmt.Sprintf("tofu, %d at once", n), w, runs, func() (measure, error) { return runTofu(b.tools, w, n) })
		if best.took == 0 || m.took < best.took {
			best = m
		}
	}
	return best
}

func (b *bench) gcloud(w work, degrees ...int) {
	for _, n := range degrees {
		b.row(fmt.Sprintf("gcloud, %d at once", n), w, 1, func() (measure, error) { return runGcloud(b.tools, w, n) })
	}
}

func (b *bench) target(what, target string, met bool, format string, args ...any) {
	b.targets = append(b.targets, fmt.Sprintf("| %s | %s | %s | %s |", what, target, fmt.Sprintf(format, args...), map[bool]string{true: "yes", false: "**no**"}[met]))
}

func (b *bench) instant() {
	for _, n := range []int{1, 100} {
		ours, tofu := b.function(simple(n), 5), b.tofu(simple(n), 3, []int{10, 4, 100}[:min(n, 3)]...)
		b.target(fmt.Sprintf("%d, from process start to record", n), "a tenth of tofu's best", ours.took*10 <= tofu.took,
			"%.3f s against %.2f s", ours.took.Seconds(), tofu.took.Seconds())
		if n == 100 {
			b.target("Peak memory at 100", "a fifth of tofu's", ours.peakMiB*5 <= tofu.peakMiB, "%.0f MiB against %.0f MiB", ours.peakMiB, tofu.peakMiB)
		}
	}
	limited := simple(10)
	b.function(limited, 5)
	limited.rate = app.DefaultRateLimit
	b.function(limited, 1)
	b.tofu(simple(10), 3, 10)
	b.gcloud(simple(10), 1, 3)
}

func (b *bench) slow() {
	slow := func(clusters int) work {
		w := simple(clusters)
		w.latency, w.operation, w.rate = 50*time.Millisecond, 2*time.Second, app.DefaultRateLimit
		return w
	}
	b.function(slow(10), 1)
	b.tofu(slow(10), 1, 10, 100)
	b.gcloud(slow(10), 1, 10)

	w := slow(100)
	ours := b.function(w, 1)
	// At the least, a cluster takes two operations in turn, and nine calls to its fleet's project:
	// three writes, a poll of each, and three reads. One read of the cluster comes first.
	const fleetCalls, callsInTurn = 9, 8
	byConcurrency := math.Ceil(float64(w.clusters)/concurrency) * (2*w.operation + callsInTurn*w.latency).Seconds()
	byRate := float64(w.clusters*fleetCalls-2*w.rate) / float64(w.rate)
	floor := max(byConcurrency, byRate)
	b.target("100 with latency", "1.5 times what latency and our limits allow", ours.took.Seconds() <= 1.5*floor,
		"%.1f s; the rate limit allows %.1f s, and %d at once %.1f s", ours.took.Seconds(), byRate, concurrency, byConcurrency)
}

func (b *bench) scale() {
	small := b.function(work{clusters: 1000, projects: 200, fleets: 40, policies: 200}, 3)
	large := b.function(work{clusters: 10_000, projects: 200, fleets: 40, policies: 200}, 1)
	b.target("10,000 in 40 fleets, 200 policies", "12 times the time of 1,000; under 256 MiB", large.took <= 12*small.took && large.peakMiB < 256,
		"%.1f times; %.0f MiB", large.took.Seconds()/small.took.Seconds(), large.peakMiB)
}

func (b *bench) counted() {
	one, settled := must(countOne(0)), must(countOne(30*time.Minute))
	b.target("GKE and Hub calls to `Enrolled`, without polls", "10 or fewer, 3 of them writes", one.calls <= mostCalls && one.writes == 3,
		"%d, %d of them writes (%d with half an hour of health checks, rechecks and a sweep)", one.calls, one.writes, settled.calls)
	few, many := must(countBackfill(10)), must(countBackfill(1000))
	growth := float64(many.bytes) / 1000 / (float64(few.bytes) / 10)
	b.target("Bytes for each cluster, at 1,000 against 10", "at most 1.2 times", growth <= mostGrowth, "%.2f times (%d against %d)", growth, many.bytes/1000, few.bytes/10)
	sweep := must(countSweep(1000))
	b.target("Unchanged sweep of 1,000 in 50 projects", "under 150 calls, no write, no record rewritten", sweep.calls >= 50 && sweep.all < mostSweepCalls && sweep.writes+sweep.recordsRewritten == 0,
		"%d calls, %d writes, %d records", sweep.all, sweep.writes, sweep.recordsRewritten)
	day := must(countIdleDay())
	b.target("An idle day at 400 clusters, 20 policies", "Firestore's free 50,000 reads and 20,000 writes", day.reads >= 24*400 && day.reads <= freeReads && day.stores <= freeWrites,
		"%d reads, %d writes; %d invocations", day.reads, day.stores, day.deliveries)
}
