package main

import (
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"time"

	"github.com/fleet-enroller/enroller/internal/app"
	"github.com/fleet-enroller/enroller/internal/sandbox/push"
	"github.com/fleet-enroller/enroller/internal/scenario"
)

// Targets that are counts. The free quota is Firestore's, for a day.
const (
	mostCalls      = 10
	mostGrowth     = 1.2
	mostSweepCalls = 150
	freeReads      = 50_000
	freeWrites     = 20_000
)

// counts is what the function did in some stretch of simulated time. It does not depend on the machine.
type counts struct {
	// all counts every REST call. calls and writes count those to GKE and Hub, without operation polls.
	all, calls, writes int
	bytes              int
	reads, stores      int
	deliveries         int
	recordsRewritten   int
}

// count lets settle pass, and then counts what a step leads to.
func count(w work, settle time.Duration, step scenario.Step) (c counts, err error) {
	deliveries := 0
	world, err := scenario.New(w.scenario(), scenario.Options{Deliveries: func(push.Delivery) push.Fate { deliveries++; return push.Fate{} }})
	if err != nil {
		return c, err
	}
	defer world.Close()
	if err := world.Advance(settle); err != nil {
		return c, err
	}
	box := world.Sandbox
	list := func() map[string]map[string]any {
		return box.Firestore.List(world.Config.Project, world.Config.Database, "clusters")
	}
	records, usage, earlier := list(), box.Firestore.Usage(), len(box.Google.Calls())
	deliveries = 0
	if err := world.Apply(step); err != nil {
		return c, err
	}
	for _, call := range box.Google.Calls()[earlier:] {
		c.all, c.bytes = c.all+1, c.bytes+call.Bytes
		if !strings.Contains(call.URL, "cloudresourcemanager") && !strings.Contains(call.URL, "/operations/") {
			if c.calls++; call.Method != http.MethodGet {
				c.writes++
			}
		}
	}
	now := list()
	for id, record := range now {
		if record["state"] != "Enrolled" {
			return c, fmt.Errorf("%s is %v", id, record["state"])
		}
		if !reflect.DeepEqual(record, records[id]) {
			c.recordsRewritten++
		}
	}
	if len(now) != w.clusters {
		return c, fmt.Errorf("%d of %d clusters have a record", len(now), w.clusters)
	}
	after := box.Firestore.Usage()
	c.reads, c.stores, c.deliveries = after.Reads-usage.Reads, after.Writes-usage.Writes, deliveries
	return c, w.check(world)
}

func then(d time.Duration) *scenario.Duration { return new(scenario.Duration(d)) }

// countOne enrolls one running cluster from a cold instance, with operations that take time, up to its first tick.
func countOne(until time.Duration) (counts, error) {
	w := simple(1)
	w.operation = 2 * time.Second
	return count(w, 0, scenario.Step{Publish: projectName(0) + "/" + region + "/" + clusterName(0), Then: then(until)})
}

// countBackfill runs under the default rate limit, so that caches expire on the way, and includes the rechecks.
func countBackfill(clusters int) (counts, error) {
	w := simple(clusters)
	w.rate = app.DefaultRateLimit
	return count(w, 0, scenario.Step{Publish: map[string]any{"all": true}, Then: then(50 * time.Minute)})
}

// countSweep counts the hour after every cluster has enrolled and settled, which holds one sweep.
func countSweep(clusters int) (counts, error) {
	return count(work{clusters: clusters, projects: 50, fleets: 1, policies: 1}, 30*time.Minute, scenario.Step{Then: then(time.Hour)})
}

func countIdleDay() (counts, error) {
	return count(work{clusters: 400, projects: 40, fleets: 2, policies: 20}, 30*time.Minute, scenario.Step{Then: then(24 * time.Hour)})
}

// idleTargets measures what it costs when nothing happens.
func idleTargets() ([]target, error) {
	sweep, err := countSweep(1000)
	if err != nil {
		return nil, err
	}
	day, err := countIdleDay()
	return []target{
		{
			work:     "An unchanged sweep of 1,000 clusters in 50 projects",
			goal:     "Under 150 calls, no write, no record rewritten",
			measured: fmt.Sprintf("%d calls, %d writes, %d records", sweep.all, sweep.writes, sweep.recordsRewritten),
			met:      sweep.calls >= 50 && sweep.all < mostSweepCalls && sweep.writes+sweep.recordsRewritten == 0,
		},
		{
			work:     "An idle day at 400 clusters, 20 policies",
			goal:     "Firestore's free 50,000 reads and 20,000 writes",
			measured: fmt.Sprintf("%d reads, %d writes; %d invocations", day.reads, day.stores, day.deliveries),
			met:      day.reads >= 24*400 && day.reads <= freeReads && day.stores <= freeWrites,
		},
	}, err
}
