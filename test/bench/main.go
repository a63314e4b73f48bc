// Command bench measures the function against the sandbox, and prints the tables of docs/performance.md.
// It needs Linux, for /proc. It may import anything.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"github.com/fleet-enroller/enroller/test/peers"
)

func main() {
	only := flag.String("only", "", "measure only the rows whose names match this regular expression")
	instant := flag.Bool("instant", false, "instead, time each tool's own work, with operations that end at once")
	alone := flag.Bool("alone", false, "instead, time only the function's own work, on 1, 100 and 1,000 clusters")
	flag.Parse()
	chosen := must(regexp.Compile(*only))
	dir := must(os.MkdirTemp("", "enroller-bench"))
	defer func() { _ = os.RemoveAll(dir) }()
	binary := filepath.Join(dir, "function")
	must(0, run(exec.Command("go", "build", "-o", binary, "github.com/fleet-enroller/enroller/cmd/function")))

	switch {
	case *alone:
		timeAlone(binary)
	case *instant:
		timeInstant(binary, must(peers.Find()))
	default:
		fmt.Println(targetHeader)
		for _, m := range measurements(binary) {
			if chosen.MatchString(m.name) {
				printTargets(must(m.measure()))
			}
		}
	}
}

// measurement gives one or more rows of the table.
type measurement struct {
	name    string
	measure func() ([]target, error)
}

func measurements(binary string) []measurement {
	one := func(measure func() (target, error)) func() ([]target, error) {
		return func() ([]target, error) {
			row, err := measure()
			return []target{row}, err
		}
	}
	return []measurement{
		{name: "race", measure: one(func() (target, error) { return raceTarget(must(peers.Find()), 100) })},
		{name: "backfill", measure: backfillTargets},
		{name: "newcomer", measure: one(func() (target, error) { return newcomerTarget(worstReadyAt, 85*time.Second, 145*time.Second) })},
		{name: "calls", measure: one(newClusterCallsTarget)},
		{name: "adoption-bytes", measure: one(adoptionBytesTarget)},
		{name: "idle-sweep", measure: one(idleSweepTarget)},
		{name: "cold-start", measure: one(func() (target, error) { return coldStartTarget(binary) })},
		{name: "adoption-memory", measure: one(func() (target, error) { return adoptionTarget(binary) })},
		{name: "long-sweeps", measure: one(longSweepsTarget)},
		{name: "blocked", measure: one(blockedHistoryTarget)},
		{name: "churn", measure: one(churnTarget)},
		{name: "idle-day", measure: idleTargets},
	}
}

const targetHeader = "| Work | Target | Measured | Met |\n|---|---|---|---|"

func printTargets(targets []target) {
	for _, t := range targets {
		met := "**no**"
		if t.met {
			met = "yes"
		}
		fmt.Printf("| %s | %s | %s | %s |\n", t.work, t.goal, t.measured, met)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
