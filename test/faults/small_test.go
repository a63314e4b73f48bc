package faults

import (
	"time"

	"github.com/fleet-enroller/enroller/internal/scenario"
)

// tellSmallHistory has a few clusters, chaos from the start, and events that race one another. Any of its
// clusters may still be new when it is written, so it tries everything but the waves.
func (h *history) tellSmallHistory(seed int) {
	h.waves = pick(h, []any{1, "10%", "100%"}, []any{1, 2, "100%"}, []any{"50%", "100%"})
	h.Timing = scenario.Timing{
		Membership: after(pick(h, 0, 5*time.Second, 100*time.Second)),
		Feature:    after(pick(h, 0, 2*time.Second, 40*time.Second)),
	}
	h.setDefault(configSync, h.oneIn(2))
	h.setDefault(mesh, h.oneIn(2))
	h.save("base", h.anyGoodPolicy("base"))
	for range 1 + h.IntN(3) {
		h.addAnyMember()
	}
	// Some are registered by hand before the function first sees them.
	for _, step := range h.Given {
		if c := step.Cluster; c != nil && c.Project != "outsider" && c.Fields["fleet"] == nil && h.oneIn(3) {
			h.registerByHand(place{project: c.Project, name: c.Name})
		}
	}

	h.tellSmallEvents(seed, pick(h, 0, 5*time.Minute))
}

// tellBackfillHistory is a small history in which several clusters want the fleet defaults at once, and so share requests.
func (h *history) tellBackfillHistory(seed int) {
	h.waves = []any{"100%"}
	h.Timing = scenario.Timing{
		Membership: after(pick(h, 0, 5*time.Second, 90*time.Second)),
		Feature:    after(pick(h, 2*time.Second, 45*time.Second, 45*time.Second, 150*time.Second)),
	}
	h.setDefault(configSync, true)
	h.setDefault(mesh, true)
	onlyDefaults := h.newPolicy("base")
	onlyDefaults.features = map[string]fields{configSync: {}, mesh: {}}
	h.save("base", onlyDefaults)
	for _, project := range []string{"prod", "staging"} {
		for _, name := range []string{"web", "api", h.unique("extra")} {
			h.createCluster(place{project: project, name: name}, map[string]string{"env": "prod", "tier": "plain"}, "")
		}
	}
	// The first sweep finds them after a minute. The events begin while they register, wait or are sent.
	h.tellSmallEvents(seed, pick[time.Duration](h, 70, 100, 130, 190, 250)*time.Second)
}

func (h *history) tellSmallEvents(seed int, from time.Duration) {
	h.started = true
	h.startChaos(seed, pick(h, 2, 6, 15))
	h.wait(from)
	for range 4 + h.IntN(9) {
		h.smallEvent()
		h.wait(pick[time.Duration](h, 0, 3, 20, 61, 125, 400, 800) * time.Second)
	}
}

func (h *history) startChaos(seed, percent int) {
	h.chaotic = true
	h.do(scenario.Step{Chaos: &scenario.Chaos{Seed: seed, Percent: percent}})
}

func (h *history) smallEvent() {
	at := h.somePlace()
	for tries := 0; h.labels[at] == nil && tries < 5; tries++ {
		at = h.somePlace()
	}
	switch n := h.IntN(22); {
	case n < 3:
		h.addAnyMember()
	case n < 6:
		h.saveRiskyPolicy(pick(h, "base", "base", "gold"))
	case n < 7 && h.oneIn(3):
		// With no match, this one holds nobody up.
		h.do(scenario.Step{Policy: &scenario.Policy{ID: "typo", Doc: map[string]any{"mode": "enforce", "mach": map[string]any{"all": true}}}})
	case n < 7:
		h.deletePolicy("gold")
	case n < 8:
		h.setDefault(pick(h, configSync, mesh), true)
	case n < 10:
		h.startRival(pick(h, configSync, configSync, mesh))
		h.save("base", h.anyGoodPolicy("base"))
	case n < 12:
		h.spoilOperations()
	case n < 13:
		h.do(scenario.Step{Events: pick(h, "drop", "deliver")})
	case h.labels[at] == nil:
		h.addAnyMember()
	case n < 16:
		h.editByHand(at, pick(h, dir, proxy))
	case n < 17:
		h.do(scenario.Step{Publish: pick[any](h, at.path(), map[string]any{"all": true}, map[string]any{"cluster": at.path(), "dryRun": true})})
	case n < 18 && at.project != "outsider" && h.oneIn(2):
		h.registerByHand(at)
	case n < 18:
		h.deleteMembership(at)
	case n < 19:
		h.labels[at] = map[string]string{"env": "prod"}
		h.setLabel(at, "tier", pick(h, "gold", "plain"))
	case h.oneIn(2):
		h.deleteCluster(at)
	default:
		h.deleteCluster(at)
		h.wait(125 * time.Second)
		h.createAnyCluster(at)
	}
}

func (h *history) somePlace() place {
	return place{project: pick(h, "prod", "prod", "prod", "staging", "outsider"), name: pick(h, "web", "web", "api")}
}

func (h *history) addAnyMember() {
	if h.oneIn(10) {
		h.joinEdgeMember()
		return
	}
	at := h.somePlace()
	if h.labels[at] != nil {
		at.name = h.unique("extra")
	}
	h.createAnyCluster(at)
}

func (h *history) createAnyCluster(at place) {
	labels := map[string]string{"env": pick(h, "prod", "prod", "prod", "prod", "dev"), "tier": pick(h, "gold", "plain")}
	fleet := ""
	if h.oneIn(5) && at.project != "outsider" {
		fleet = pick(h, "fleet", "fleet", "other-fleet")
	}
	h.createCluster(at, labels, fleet)
}

// anyGoodPolicy may also have mesh, or ask for a fleet default.
func (h *history) anyGoodPolicy(kind string) modelPolicy {
	p := h.newPolicy(kind)
	switch h.IntN(12) {
	case 0:
		p.features[configSync] = fields{}
	case 1, 2:
		p = p.turningOff()
	}
	if !h.oneIn(3) {
		p.features[mesh] = h.someMeshSpec()
	}
	return p
}

func (h *history) saveRiskyPolicy(kind string) {
	p := h.anyGoodPolicy(kind)
	p.paused = h.oneIn(8)
	if h.oneIn(3) {
		p = h.withNewDirectory(p, badSuffix)
	}
	h.save(kind, p)
}
