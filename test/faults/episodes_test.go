package faults

import (
	"fmt"
	"time"

	"github.com/fleet-enroller/enroller/internal/scenario"
)

// calmStart is enough for the given clusters to be enrolled while nothing goes wrong.
const calmStart = 10 * time.Minute

// tellRolloutHistory has four to six clusters that are certainly existing ones, so that a spread shows.
// They go through one or two episodes.
func (h *history) tellRolloutHistory(seed int) {
	h.waves = pick(h, []any{1, "10%", "100%"}, []any{1, "100%"}, []any{1, 2, "100%"}, []any{2, "100%"}, []any{"20%", "100%"})
	h.maxFailures = pick(h, 0, 0, 0, 1)
	h.Timing = scenario.Timing{
		// At once, so that a change of labels is never refused and the history knows what each cluster has.
		ClusterUpdate: after(0),
		Membership:    after(pick(h, 0, 5*time.Second)),
		Feature:       after(pick(h, 0, 2*time.Second, 2*time.Second, 40*time.Second)),
	}
	h.setDefault(configSync, h.oneIn(4))
	h.setDefault(mesh, false)
	for i := range pick(h, 4, 4, 5, 5, 6) {
		at := place{project: "prod", name: fmt.Sprint("c", i+1)}
		labels := map[string]string{"env": "prod", "tier": "plain"}
		if i == 0 {
			labels[canaryLabel] = "yes"
		}
		if i == 4 {
			at.project = "staging"
		}
		h.existing = append(h.existing, at)
		h.createCluster(at, labels, "")
	}
	// Clusters that are older than every policy are existing ones from the start. Others are once enrolled.
	if !h.oneIn(5) {
		h.save("base", h.firstPolicy())
		h.calmSteps = 1
	}

	h.started = true
	h.do(scenario.Step{Then: after(time.Duration(h.calmSteps) * calmStart)})
	if h.oneIn(3) {
		h.startChaos(seed, pick(h, 2, 6))
	}
	e := &episode{history: h, policy: "base"}
	for range pick(h, 1, 1, 1, 2) {
		e.tell()
	}
}

func (h *history) firstPolicy() modelPolicy {
	p := h.newPolicy("base")
	if h.oneIn(6) {
		delete(p.features, configSync) // an edit will add it
	}
	if h.oneIn(6) {
		p.features[mesh] = fields{"management": "MANAGEMENT_AUTOMATIC"}
	}
	return p
}

// episode is an edit, most often a bad one, that falls due by some route, and what people do next.
type episode struct {
	*history
	// policy is the id of the one that is being edited.
	policy string
}

// A move is something that an episode can have in it.
type move struct {
	name string
	make func(*episode)
}

func (e *episode) tell() {
	e.take(pick(e.history, routes...))
	for range 1 + e.IntN(3) {
		e.pause()
		e.take(pick(e.history, reactions...))
	}
	e.wait(pick(e.history, 2*time.Minute, 8*time.Minute, 16*time.Minute))
}

func (e *episode) take(m move) {
	e.story = append(e.story, m.name)
	m.make(e)
}

// pause ends before a write, before its failure can be seen, or after the halt.
func (e *episode) pause() {
	afterHalt := e.delays().toHalt + 4*time.Minute
	e.wait(pick(e.history, 70*time.Second, 150*time.Second, 5*time.Minute, afterHalt, afterHalt, afterHalt))
}

// text is the policy as it stands, or a first text for it.
func (e *episode) text() modelPolicy {
	if p, ok := e.policies[e.policy]; ok {
		return p
	}
	return policyKinds[e.policy]
}

// edited is the policy with a new directory, which four times in five is bad.
func (e *episode) edited() modelPolicy {
	return e.withNewDirectory(e.text().atWork(), pick(e.history, badSuffix, badSuffix, badSuffix, badSuffix, ""))
}

// edit saves such a text, and gives it time to go live.
func (e *episode) edit() {
	e.save(e.policy, e.edited())
	e.wait(pick(e.history, 70*time.Second, 4*time.Minute, 8*time.Minute))
}

// editWhile makes an edit while something stands in its way, and then takes that away.
func (e *episode) editWhile(setObstacle func(on bool)) {
	setObstacle(true)
	e.edit()
	setObstacle(false)
	if e.oneIn(2) {
		e.retriggerAll()
	}
}

// turnTo has the episode go on with the policy of this kind, whatever it has been renamed to.
func (e *episode) turnTo(kind string) {
	e.policy = kind
	for _, id := range e.policyIDs() {
		if e.policies[id].priority == policyKinds[kind].priority {
			e.policy = id
		}
	}
}

// suspect is most often the canary, which is the likeliest to have been written.
func (e *episode) suspect() place {
	if e.oneIn(4) {
		return pick(e.history, e.existing...)
	}
	return e.existing[0]
}

func (e *episode) labelAll(tier string, gap time.Duration) {
	for _, at := range e.existing {
		e.setLabel(at, "tier", tier)
		e.wait(gap)
	}
}
