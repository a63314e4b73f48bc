package main

import (
	"cmp"
	"fmt"
	"log"
	"slices"

	"github.com/fleet-enroller/enroller/test/peers"
)

// This file times each tool's own work: operations end at once, and the function has no rate limit.

const runHeader = "| Tool | Clusters | Seconds | Peak MiB | REST calls | REST bytes | Firestore reads, writes |\n|---|---|---|---|---|---|---|"

func timeAlone(binary string) {
	fmt.Println(runHeader)
	for _, clusters := range []int{1, 100, 1000} {
		timeFunction(binary, simple(clusters), 5)
	}
}

func timeInstant(binary string, tools peers.Tools) {
	fmt.Println(runHeader)
	for _, clusters := range []int{1, 10, 100} {
		w := simple(clusters)
		timeFunction(binary, w, 5)
		printMedian("tofu", w, 3, func() (measure, error) { return runTofu(tools, w, tofuParallelism) })
	}
	printMedian("gcloud, 3 at once", simple(10), 1, func() (measure, error) { return runGcloud(tools, simple(10), 3) })
	timeFunction(binary, work{clusters: 1000, projects: 200, fleets: 40, policies: 200}, 3)
	timeFunction(binary, work{clusters: 10_000, projects: 200, fleets: 40, policies: 200}, 1)
}

func timeFunction(binary string, w work, runs int) {
	name := "Fleet Enroller"
	if w.fleets > 1 {
		name += fmt.Sprintf(", %d fleets, %d policies", w.fleets, w.policies)
	}
	printMedian(name, w, runs, func() (measure, error) { return runFunction(binary, w) })
}

// printMedian prints the run with the median time.
func printMedian(tool string, w work, runs int, do func() (measure, error)) {
	all := make([]measure, runs)
	for i := range all {
		all[i] = must(do())
	}
	slices.SortFunc(all, func(a, b measure) int { return cmp.Compare(a.took, b.took) })
	m := all[runs/2]
	if m.peakMiB == 0 {
		log.Fatal("cannot read memory use from /proc")
	}
	firestore := ""
	if m.firestore.Reads > 0 {
		firestore = fmt.Sprintf("%d, %d", m.firestore.Reads, m.firestore.Writes)
	}
	fmt.Printf("| %s | %d | %.2f | %.0f | %d | %d | %s |\n", tool, w.clusters, m.took.Seconds(), m.peakMiB, m.calls, m.bytes, firestore)
}
