package main

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"time"

	"github.com/fleet-enroller/enroller/internal/scenario"
)

// mostMiB is the target for the function's peak memory.
const mostMiB = 150

// coldStartTarget has a new process, with 1,000 policies to load, take 16 requests at once.
func coldStartTarget(binary string) (target, error) {
	m, err := coldStart(1000).run(binary)
	return memoryTarget("Cold instance, 1,000 policies, 16 requests at once", m), err
}

// adoptionTarget has a new process adopt 48 members of a fleet whose other members all have two specs.
func adoptionTarget(binary string) (target, error) {
	m, err := adoption(48, 4000).run(binary)
	return memoryTarget("Adopting 48 clusters in a fleet of 4,000", m), err
}

func memoryTarget(work string, m measure) target {
	return target{
		work:     work,
		goal:     fmt.Sprintf("Under %d MiB", mostMiB),
		measured: fmt.Sprintf("%.0f MiB", m.peakMiB),
		met:      m.peakMiB > 0 && m.peakMiB < mostMiB,
	}
}

// jobFor asks for each cluster of the first project in a message of its own.
func jobFor(w work, s *scenario.Scenario, clusters int) job {
	j := job{scenario: s, latency: assumedLatency, clusters: clusters, check: w.check}
	for i := range clusters {
		j.messages = append(j.messages, projectName(0)+"/"+region+"/"+clusterName(i))
	}
	return j
}

// coldStart has one policy that matches. Each of the others has a condition of its own, which is run for every cluster.
func coldStart(policies int) job {
	conditions := []string{
		`cluster.labels.?team.orValue("") == "team-%d" && !cluster.autopilot`,
		`cluster.name.matches("^app-%d-[a-z0-9-]{1,40}$") && cluster.region in ["europe-west4", "us-central1"]`,
		`cluster.labels.exists(k, k.startsWith("cost-centre-%d")) || cluster.project.replace("-", "_").endsWith("_legacy")`,
	}
	w := simple(concurrency)
	s := w.scenario()
	features := s.Given[len(s.Given)-1].Policy.Doc["features"]
	for i := 1; i < policies; i++ {
		s.Given = append(s.Given, scenario.Step{Policy: &scenario.Policy{ID: fmt.Sprintf("team-%d", i), Doc: map[string]any{
			"description": fmt.Sprintf("Managed mesh and Config Sync for the clusters of team %d", i),
			"mode":        "enforce",
			"priority":    10,
			"match":       map[string]any{"folders": []any{"42"}, "where": fmt.Sprintf(conditions[i%len(conditions)], i)},
			"fleet":       map[string]any{"project": fleetName(0)},
			"features":    features,
		}}})
	}
	return jobFor(w, s, concurrency)
}

func adoption(clusters, fleetSize int) job {
	s := joinedFirst(simple(clusters).scenario())
	s.Hub.Quota = fleetSize
	s.Given = append(s.Given, scenario.Step{Cluster: &scenario.Cluster{
		Project: projectName(0), Location: region, Name: "other", Count: fleetSize - clusters,
		Fields: map[string]any{"fleet": map[string]any{"project": fleetName(0)}, "autopilot": map[string]any{"enabled": true}},
	}})
	return jobFor(simple(fleetSize), s, clusters)
}

// joinedFirst has a scenario's clusters created in the fleet, and then gives the fleet the defaults of a backfill.
func joinedFirst(s *scenario.Scenario) *scenario.Scenario {
	for _, step := range s.Given {
		if step.Feature != nil {
			step.Feature.FleetDefaultMemberConfig = nil
		}
		if step.Cluster != nil {
			step.Cluster.Fields["fleet"] = map[string]any{"project": fleetName(0)}
		}
	}
	isNoFeature := func(step scenario.Step) bool { return step.Feature == nil }
	s.Given = append(s.Given, slices.DeleteFunc(backfill{}.scenario().Given, isNoFeature)...)
	return s
}

// adoptionBytes is what the first hour of bringing members to the fleet's defaults takes, for each of them.
type adoptionBytes struct {
	all int
	// wholeFleet is the part that is lists of memberships, and reads of a feature with all its members.
	wholeFleet int
}

var wholeFleetRead = regexp.MustCompile(`(/memberships|/global/features/\w+)(\?|$)`)

func countAdoption(members int) (adoptionBytes, error) {
	b := backfill{clusters: members}
	s := joinedFirst(b.scenario())
	for _, step := range s.Given {
		if step.Cluster != nil {
			step.Cluster.Name = step.Cluster.Project // GKE names the membership after the cluster
		}
	}
	world, err := scenario.New(s, scenario.Options{})
	if err != nil {
		return adoptionBytes{}, err
	}
	defer world.Close()
	world.Sandbox.Clock.Run(time.Second)
	if err := world.Apply(scenario.Step{Publish: map[string]any{"all": true}, Then: then(time.Hour)}); err != nil {
		return adoptionBytes{}, err
	}
	var sum adoptionBytes
	for _, call := range world.Sandbox.Google.Calls() {
		sum.all += call.Bytes
		if call.Method == http.MethodGet && wholeFleetRead.MatchString(call.URL) {
			sum.wholeFleet += call.Bytes
		}
	}
	each := adoptionBytes{all: sum.all / members, wholeFleet: sum.wholeFleet / members}
	return each, b.work().check(world)
}

// adoptionBytesTarget brings 100 and 400 members to the fleet's defaults, at the deployed settings.
func adoptionBytesTarget() (target, error) {
	few, err := countAdoption(100)
	if err != nil {
		return target{}, err
	}
	many, err := countAdoption(400)
	growth := float64(many.all) / float64(few.all)
	return target{
		work:     "Bytes for each existing member brought to two defaults, at 400 against 100",
		goal:     "1.2 times",
		measured: fmt.Sprintf("%.2f times (%d against %d)", growth, many.all, few.all),
		met:      growth <= mostGrowth,
	}, err
}
