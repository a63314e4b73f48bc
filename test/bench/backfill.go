package main

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/fleet-enroller/enroller/internal/sandbox/googleapis"
	"github.com/fleet-enroller/enroller/internal/scenario"
)

// Targets of a backfill at the deployed settings.
const (
	longestBackfill    = 20 * time.Minute
	mostRefusedPercent = 2
	longestExtraWait   = 2 * time.Minute
)

const (
	// clustersPerProject spreads a backfill's clusters as in the README's first week.
	clustersPerProject = 10
	newcomerRecord     = "team-0_" + region + "_newcomer"
	// worstReadyAt has a new cluster arrive while the backfill's first messages fill the queue, and just make a tick when alone.
	worstReadyAt = 28 * time.Second
	// glance is how exactly a backfill is timed.
	glance = 5 * time.Second
)

// backfill is clusters in no fleet, which a policy wants in one with its two defaults. It has no waves.
type backfill struct {
	clusters int
	// newcomerReadyAt, if not zero, is when GKE finishes creating one more cluster, counted from the backfill's start.
	newcomerReadyAt time.Duration
}

// backfillCounts is what a backfill took, by the sandbox's account.
type backfillCounts struct {
	// took is until every record of the backfill says Enrolled, and newcomer from that cluster's creation until its own does.
	took, newcomer  time.Duration
	writes, refused int
	// bytes is for the first hour.
	bytes int
}

func (b backfill) work() work {
	return work{clusters: b.clusters, projects: max(b.clusters/clustersPerProject, 1), fleets: 1, policies: 1}
}

func (b backfill) scenario() *scenario.Scenario {
	s := asDeployed(b.work().scenario())
	s.Hub = googleapis.Hub{Quota: b.clusters + 1}
	defaults := map[string]map[string]any{
		"servicemesh": {"mesh": map[string]any{"management": "MANAGEMENT_AUTOMATIC"}},
		"configmanagement": {"configmanagement": map[string]any{"configSync": map[string]any{
			"enabled": true, "git": map[string]any{"syncRepo": repo, "policyDir": "prod", "secretType": "none"},
		}}},
	}
	for _, step := range s.Given {
		if step.Feature != nil {
			step.Feature.FleetDefaultMemberConfig = defaults[step.Feature.Name]
		}
		if step.Policy != nil {
			step.Policy.Doc["features"] = map[string]any{"servicemesh": map[string]any{}, "configmanagement": map[string]any{}}
			step.Policy.Doc["rollout"] = map[string]any{"waves": []any{"100%"}}
		}
	}
	if b.clusters == 0 {
		s.Given = slices.DeleteFunc(s.Given, func(step scenario.Step) bool { return step.Cluster != nil })
	}
	if b.newcomerReadyAt > 0 {
		s.Timing.ClusterCreate = then(b.newcomerReadyAt)
	}
	return s
}

// count starts the backfill with a person's message, and follows it for so long.
func (b backfill) count(length time.Duration) (c backfillCounts, err error) {
	world, err := scenario.New(b.scenario(), scenario.Options{})
	if err != nil {
		return c, err
	}
	defer world.Close()
	all := b.work()
	if b.newcomerReadyAt > 0 {
		all.clusters++
		newcomer := &scenario.Cluster{Project: projectName(0), Location: region, Name: "newcomer", Fields: map[string]any{"autopilot": map[string]any{"enabled": true}}}
		if err := world.Apply(scenario.Step{Cluster: newcomer, Then: then(0)}); err != nil {
			return c, err
		}
	}
	start := world.Sandbox.Clock.Now()
	if err := world.Sandbox.Topic.Publish([]byte(`{"all": true}`), nil); err != nil {
		return c, err
	}
	elapsed := func() time.Duration { return world.Sandbox.Clock.Now().Sub(start) }
	for elapsed() < length && (c.took == 0 || (b.newcomerReadyAt > 0 && c.newcomer == 0)) {
		world.Sandbox.Clock.Run(glance)
		enrolled, hasNewcomer := enrolledIn(world)
		if c.took == 0 && enrolled == b.clusters {
			c.took = elapsed()
		}
		if c.newcomer == 0 && hasNewcomer {
			c.newcomer = elapsed()
		}
	}
	world.Sandbox.Clock.Run(length - elapsed())
	for _, call := range world.Sandbox.Google.Calls() {
		c.add(call)
	}
	return c, all.check(world)
}

func (c *backfillCounts) add(call googleapis.Call) {
	c.bytes += call.Bytes
	if call.Method == http.MethodGet || strings.Contains(call.URL, "cloudresourcemanager") {
		return
	}
	c.writes++
	if call.Status != http.StatusOK {
		c.refused++
	}
}

// enrolledIn counts the backfill's records that say Enrolled, and says whether the newcomer's does.
func enrolledIn(world *scenario.World) (count int, hasNewcomer bool) {
	for id, record := range world.Sandbox.Firestore.List(world.Config.Project, world.Config.Database, "clusters") {
		switch {
		case record["state"] != "Enrolled":
		case id == newcomerRecord:
			hasNewcomer = true
		default:
			count++
		}
	}
	return count, hasNewcomer
}

// backfillTargets measures a backfill of 400 clusters, and its bytes against one of 100.
func backfillTargets() ([]target, error) {
	few, err := backfill{clusters: 100}.count(time.Hour)
	if err != nil {
		return nil, err
	}
	many, err := backfill{clusters: 400}.count(time.Hour)
	if err != nil {
		return nil, err
	}
	growth := float64(many.bytes) / 400 / (float64(few.bytes) / 100)
	return []target{
		{
			work:     "400 clusters brought to two fleet defaults, no waves",
			goal:     "All within 20 minutes; under 2% refused",
			measured: fmt.Sprintf("%s; %d of %d writes refused; %.1f MB in the first hour", many.took, many.refused, many.writes, float64(many.bytes)/1e6),
			met:      many.took > 0 && many.took <= longestBackfill && many.refused*100 < mostRefusedPercent*many.writes,
		},
		{
			work:     "Bytes for each cluster in a backfill, at 400 against 100",
			goal:     "1.2 times",
			measured: fmt.Sprintf("%.2f times (%d against %d)", growth, many.bytes/400, few.bytes/100),
			met:      growth <= mostGrowth,
		},
	}, nil
}

// newcomerTarget has a new cluster become ready at each of these times in a backfill of 400, and reports the worst.
func newcomerTarget(readyAt ...time.Duration) (target, error) {
	var worst, worstAlone time.Duration
	for _, at := range readyAt {
		alone, err := backfill{newcomerReadyAt: at}.count(at + 5*time.Minute)
		if err != nil {
			return target{}, err
		}
		among, err := backfill{clusters: 400, newcomerReadyAt: at}.count(at + 10*time.Minute)
		if err != nil {
			return target{}, err
		}
		if alone.newcomer == 0 || among.newcomer == 0 {
			return target{}, fmt.Errorf("the cluster that was ready after %s was not enrolled", at)
		}
		if worst == 0 || among.newcomer-alone.newcomer > worst-worstAlone {
			worst, worstAlone = among.newcomer-at, alone.newcomer-at
		}
	}
	return target{
		work:     "A new cluster during that backfill",
		goal:     "At most 2 minutes more than alone",
		measured: fmt.Sprintf("At worst %s after GKE had created it, against %s alone", worst, worstAlone),
		met:      worst-worstAlone <= longestExtraWait,
	}, nil
}
