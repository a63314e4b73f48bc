package faults

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/fleet-enroller/enroller/internal/sandbox/googleapis"
	"github.com/fleet-enroller/enroller/internal/scenario"
)

const (
	configSync = "configmanagement"
	mesh       = "servicemesh"
	region     = "europe-west4"
	gke        = "https://container.googleapis.com/v1/"
	hub        = "https://gkehub.googleapis.com/v1/"
	// Every value says who chose it: "policy-N", "default-N" or "person-N".
	dir    = "configSync.git.policyDir"
	branch = "configSync.git.syncBranch"
	proxy  = "configSync.git.httpsProxy" // only people set this one
	repo   = "https://git.example/acme/config"
)

// history is a random scenario, and the model of the world that it leaves.
type history struct {
	*rand.Rand
	scenario.Scenario
	model
	serial      int
	maxFailures int
	everBad     bool
	soak        string
	waves       []any
	// clusters holds those that the history has tried to create and not to delete.
	clusters map[place]bool
}

func pick[T any](h *history, from ...T) T { return from[h.IntN(len(from))] }

func (h *history) oneIn(n int) bool { return h.IntN(n) == 0 }

func (h *history) unique(who string) string {
	h.serial++
	return fmt.Sprintf("%s-%d", who, h.serial)
}

func after(d time.Duration) *scenario.Duration { return new(scenario.Duration(d)) }

func newHistory(seed int) *history {
	h := &history{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), clusters: map[place]bool{}}
	h.model = model{
		overwrite: h.oneIn(5), follow: h.oneIn(4),
		policies: map[string]*modelPolicy{}, defaults: map[string][]fields{},
	}
	h.Env = map[string]string{"ENROLLER_FLEETS": `{"fleet": ["folders/1"]}`}
	h.Folders = map[string]string{"1": "organizations/9", "2": "organizations/9"}
	h.Projects = []googleapis.Project{
		{ID: "fleet", Number: "100", Parent: "organizations/9"}, {ID: "other-fleet", Number: "101", Parent: "organizations/9"},
		{ID: "prod", Number: "200", Parent: "folders/1"}, {ID: "staging", Number: "201", Parent: "folders/1"},
		{ID: "outsider", Number: "300", Parent: "folders/2"},
	}
	h.Hub = googleapis.Hub{Inherit: pick(h, "never", "atOnce", "late"), Origin: pick(h, "set", "blank"), StaleReads: pick(h, 0, 0, 1, 3)}
	h.Hub.Unhealthy = []string{"-bad"}
	h.waves = pick(h, []any{1, "10%", "100%"}, []any{1, 2, "100%"}, []any{"50%", "100%"})
	h.soak = pick(h, "0s", "2m", "10m")
	h.blank = h.Hub.Origin == "blank"
	h.Timing = scenario.Timing{Membership: after(pick(h, 0, 5*time.Second, 100*time.Second)), Feature: after(pick(h, 0, 2*time.Second, 40*time.Second))}
	h.Function = scenario.Function{Instances: 1 + h.IntN(3), Latency: after(pick[time.Duration](h, 10, 100, 600) * time.Millisecond)}

	h.Given = []scenario.Step{h.setDefault(configSync, h.oneIn(2)), h.setDefault(mesh, h.oneIn(2)), h.editPolicy("base", false)}
	for range 1 + h.IntN(3) {
		h.Given = append(h.Given, h.createCluster()...)
	}
	// Some are registered by hand before the function first sees them.
	for _, step := range h.Given {
		if c := step.Cluster; c != nil && c.Project != "outsider" && c.Fields["fleet"] == nil && h.oneIn(3) {
			h.Given = append(h.Given, h.registerByHand(place{c.Project, c.Location, c.Name}))
		}
	}
	h.Steps = []scenario.Step{{Chaos: &scenario.Chaos{Seed: seed, Percent: pick(h, 2, 6, 15)}, Then: after(pick(h, 0, 5*time.Minute))}}
	for range 4 + h.IntN(9) {
		for _, step := range h.event() {
			if step.Then == nil {
				step.Then = after(pick[time.Duration](h, 0, 3, 20, 61, 125, 400, 800) * time.Second)
			}
			h.Steps = append(h.Steps, step)
		}
	}
	// The end state is defined only if no rollout is left halted or paused.
	for _, id := range []string{"base", "gold"} {
		if p := h.policies[id]; p != nil && (p.paused || h.everBad) {
			step := h.editPolicy(id, false)
			for h.everBad && len(h.policies[id].features[configSync]) == 0 {
				step = h.editPolicy(id, false) // only another directory replaces a bad one
			}
			step.Then = after(0)
			h.Steps = append(h.Steps, step)
		}
	}
	h.Steps = append(h.Steps,
		scenario.Step{Fault: &googleapis.Fault{Clear: true}, Then: after(0)},
		scenario.Step{StaleReads: new(0), Then: after(0)},
		scenario.Step{Events: "deliver", Then: after(0)},
		scenario.Step{Chaos: &scenario.Chaos{}, Then: after(65 * time.Minute)},
	)
	return h
}

func (h *history) event() []scenario.Step {
	one := func(step scenario.Step) []scenario.Step { return []scenario.Step{step} }
	at := h.somePlace()
	for tries := 0; !h.clusters[at] && tries < 5; tries++ {
		at = h.somePlace()
	}
	switch n := h.IntN(22); {
	case n < 3:
		return h.createCluster()
	case n < 6:
		return one(h.editPolicy(pick(h, "base", "base", "gold"), true))
	case n < 7:
		return one(h.breakOrDeletePolicy())
	case n < 8:
		return one(h.setDefault(pick(h, configSync, mesh), true))
	case n < 10:
		// The rival reads, a policy changes, and the rival writes back what it read.
		rival := &scenario.Rival{Project: "fleet", Feature: pick(h, configSync, configSync, mesh), After: after(pick[time.Duration](h, 10, 100, 150, 200) * time.Second)}
		h.rivals = true
		return []scenario.Step{{Rival: rival, Then: after(0)}, h.editPolicy("base", false)}
	case n < 12:
		fault := googleapis.Fault{Match: pick(h, "PATCH ", "POST .*memberships", "DELETE "), Times: 1 + h.IntN(2)}
		if fault.Ignore = h.oneIn(3); !fault.Ignore {
			fault.OperationCode = pick(h, 13, 14, 10)
		}
		return one(scenario.Step{Fault: &fault, Then: after(0)})
	case n < 13:
		return one(scenario.Step{Events: pick(h, "drop", "deliver")})
	case !h.clusters[at]:
		return h.createCluster()
	case n < 16:
		set := map[string]any{"configSync.enabled": true, "configSync.git.syncRepo": repo, "configSync.git.secretType": "none"}
		if h.oneIn(2) {
			set[dir] = h.unique("person")
		} else {
			set[proxy] = "https://" + h.unique("person") + ".example"
		}
		return one(scenario.Step{Edit: &scenario.Edit{Membership: at.membership(at.name), Feature: configSync, Set: set}, MayFail: true})
	case n < 17:
		return one(scenario.Step{Publish: pick[any](h, at.path(), map[string]any{"all": true}, map[string]any{"cluster": at.path(), "dryRun": true})})
	case n < 18:
		return one(h.meddleWithMembership(at))
	case n < 19:
		labels := map[string]any{"resourceLabels": map[string]any{"env": "prod", "tier": pick(h, "gold", "plain")}}
		return one(scenario.Step{Call: &scenario.Call{Method: "POST", URL: gke + at.path() + ":setResourceLabels", Body: labels}, MayFail: true})
	}
	delete(h.clusters, at)
	steps := one(scenario.Step{Call: &scenario.Call{Method: "DELETE", URL: gke + at.path()}, MayFail: true})
	if h.oneIn(2) {
		steps[0].Then = after(125 * time.Second)
		steps = append(steps, h.createAt(at))
	}
	return steps
}

// place is where a cluster is. The same names in two projects make membership ids clash.
type place struct{ project, location, name string }

func (p place) path() string {
	return "projects/" + p.project + "/locations/" + p.location + "/clusters/" + p.name
}

func (p place) membership(id string) string {
	return "projects/fleet/locations/" + region + "/memberships/" + id
}

func (h *history) somePlace() place {
	return place{pick(h, "prod", "prod", "prod", "staging", "outsider"), region, pick(h, "web", "web", "api")}
}

func (h *history) createCluster() []scenario.Step {
	if h.oneIn(10) {
		member := &scenario.Member{Project: "fleet", Location: region, Name: h.unique("edge"), Labels: map[string]string{"env": "prod"}}
		return []scenario.Step{{Member: member}}
	}
	at := h.somePlace()
	if h.clusters[at] {
		at.name = h.unique("extra")
	}
	return []scenario.Step{h.createAt(at)}
}

func (h *history) createAt(at place) scenario.Step {
	h.clusters[at] = true
	cluster := map[string]any{
		"resourceLabels":         map[string]any{"env": pick(h, "prod", "prod", "prod", "prod", "dev"), "tier": pick(h, "gold", "plain")},
		"workloadIdentityConfig": map[string]any{"workloadPool": at.project + ".svc.id.goog"},
	}
	if h.oneIn(5) && at.project != "outsider" {
		cluster["fleet"] = map[string]any{"project": pick(h, "fleet", "fleet", "other-fleet")}
	}
	return scenario.Step{Cluster: &scenario.Cluster{Project: at.project, Location: at.location, Name: at.name, Fields: cluster}, MayFail: true}
}

// meddleWithMembership has a person register a cluster by hand, or delete its membership.
func (h *history) meddleWithMembership(at place) scenario.Step {
	if h.oneIn(2) || at.project == "outsider" {
		return scenario.Step{Call: &scenario.Call{Method: "DELETE", URL: hub + at.membership(at.name)}, MayFail: true}
	}
	return h.registerByHand(at)
}

func (h *history) registerByHand(at place) scenario.Step {
	address := hub + "projects/" + pick(h, "fleet", "fleet", "other-fleet") + "/locations/global/memberships?membershipId=" + h.unique("person")
	body := map[string]any{"endpoint": map[string]any{"gkeCluster": map[string]any{"resourceLink": "//container.googleapis.com/" + at.path()}}}
	return scenario.Step{Call: &scenario.Call{Method: "POST", URL: address, Body: body}, MayFail: true}
}

func (h *history) setDefault(feature string, withDefault bool) scenario.Step {
	step := scenario.Step{Feature: &scenario.Feature{Project: "fleet", Name: feature}, MayFail: len(h.Steps) > 0}
	if !withDefault {
		return step
	}
	value := fields{"management": pick(h, "MANAGEMENT_AUTOMATIC", "MANAGEMENT_MANUAL")}
	step.Feature.FleetDefaultMemberConfig = map[string]any{"mesh": value.nested()}
	if feature == configSync {
		value = fields{dir: h.unique("default"), "configSync.git.syncRepo": repo, "configSync.git.secretType": "none"}
		spec := value.nested()
		spec["configSync"].(map[string]any)["enabled"] = true
		step.Feature.FleetDefaultMemberConfig = map[string]any{feature: spec}
	}
	h.defaults[feature] = append(h.defaults[feature], value)
	return step
}

func (h *history) editPolicy(id string, risky bool) scenario.Step {
	p := &modelPolicy{label: [2]string{"env", "prod"}, features: map[string]fields{}}
	if id == "gold" {
		p.label, p.priority = [2]string{"tier", "gold"}, 10
	}
	p.features[configSync] = fields{dir: h.unique("policy"), "configSync.git.syncRepo": repo, "configSync.git.secretType": "none"}
	if h.oneIn(3) {
		p.features[configSync][branch] = h.unique("policy")
	} else if h.oneIn(8) {
		p.features[configSync] = fields{}
	}
	if !h.oneIn(3) {
		p.features[mesh] = pick(h, fields{"management": "MANAGEMENT_AUTOMATIC"}, fields{"management": "MANAGEMENT_MANUAL"}, fields{})
	}
	if p.paused = risky && h.oneIn(8); risky && len(p.features[configSync]) > 0 && h.oneIn(3) {
		p.features[configSync][dir] += "-bad"
		h.everBad = true
	}
	h.policies[id] = p
	return scenario.Step{Policy: &scenario.Policy{ID: id, Doc: h.document(p)}}
}

func (h *history) document(p *modelPolicy) map[string]any {
	features := map[string]any{}
	for name, spec := range p.features {
		features[name] = spec.nested()
	}
	doc := map[string]any{
		"mode": "enforce", "priority": p.priority, "fleet": map[string]any{"project": "fleet"}, "features": features,
		"match":          map[string]any{"projects": []any{"fleet", "prod", "staging", "outsider"}, "labels": map[string]any{p.label[0]: p.label[1]}},
		"followDefaults": h.follow, "rollout": map[string]any{"waves": h.waves, "soak": h.soak, "paused": p.paused, "maxFailures": h.maxFailures},
	}
	if h.overwrite {
		doc["onConflict"] = "overwrite"
	}
	return doc
}

// breakOrDeletePolicy deletes the higher policy, or saves a typo in a third, which has no match and so holds nobody up.
func (h *history) breakOrDeletePolicy() scenario.Step {
	if h.oneIn(3) {
		return scenario.Step{Policy: &scenario.Policy{ID: "typo", Doc: map[string]any{"mode": "enforce", "mach": map[string]any{"all": true}}}}
	}
	delete(h.policies, "gold")
	return scenario.Step{Policy: &scenario.Policy{ID: "gold"}}
}
