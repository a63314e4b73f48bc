package revision

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/fleet-enroller/enroller/internal/rollout"
	"github.com/fleet-enroller/enroller/internal/store"
	"github.com/fleet-enroller/enroller/policy"
)

// Catalog is every policy at one moment. It never changes, and is safe to share.
type Catalog struct {
	version time.Time
	// entries is in order of id.
	entries   []Entry
	revisions map[revisionKey]compiledRevision
	state     rollout.State
	gates     rollout.Gates
	// distrustedSince is zero while new clusters may have every live revision.
	distrustedSince time.Time
	// ungated says that no write needs a place. See Ungated.
	ungated bool

	usesFolders bool
	rollingOut  bool
}

type revisionKey struct {
	id     string
	number int64
}

// compiledRevision is a revision that is ready for matching.
type compiledRevision struct {
	// policy is nil for a deletion.
	policy *policy.Policy
	// valid is false if the text was valid when it went live, but is not for this release.
	valid bool
}

// Entry is one policy in the catalog.
type Entry struct {
	ID     string
	Status store.PolicyStatus

	live compiledRevision
	// guard is Status.Guard parsed, and pending Status.PendingMatch. Either may be nil.
	guard, pending *policy.Policy
	stages         compiledStages
}

// Live returns the live revision, or nil.
func (e *Entry) Live() *policy.Policy { return e.live.policy }

func (e *Entry) liveIsEnforced() bool { return e.Live() != nil && e.Live().Mode == policy.Enforce }

// revisionsInUse lists the revisions of a policy that clusters may be given: the live one, the last
// enforced one of a dry run, and those kept for new clusters.
func (c *Catalog) revisionsInUse(e *Entry) []int64 {
	if e.Status.LiveRevision == 0 {
		return nil
	}
	numbers := []int64{e.Status.LiveRevision}
	if e.Status.LastEnforced != 0 {
		numbers = append(numbers, e.Status.LastEnforced)
	}
	if c.distrustedSince.IsZero() {
		return numbers
	}
	for _, m := range c.recentlyTrusted(e) {
		if !slices.Contains(numbers, m.Revision) {
			numbers = append(numbers, m.Revision)
		}
	}
	return numbers
}

// setDerivedFields works out what follows from the statuses and the revisions. It is the last step in making a catalog.
func (c *Catalog) setDerivedFields() {
	terms := map[string]rollout.Terms{}
	for i := range c.entries {
		e := &c.entries[i]
		r := e.Status.Rollout
		e.live = c.revision(e.ID, e.Status.LiveRevision)
		settings := r.Settings()
		e.stages = compileStages(e.ID, settings.Stages, e.stages)
		terms[e.ID] = rollout.Terms{
			Revision:       e.Status.LiveRevision,
			LiveAt:         e.Status.LiveAt,
			Settings:       settings,
			Enforced:       e.Status.Mode == policy.Enforce,
			Halted:         r.State == rollout.Halted || c.state.Rollouts[e.ID].Halted,
			UnsettledSince: r.UnsettledSince,
			ApprovedAt:     latestApprovals(r.Approvals, settings),
		}
		if r.Underway() {
			c.rollingOut = true
		}
	}
	c.gates = rollout.NewGates(c.state, terms)
	gateUsesFolders := slices.ContainsFunc(c.entries, func(e Entry) bool {
		return e.stages.usesFolders() || e.pending != nil && e.pending.UsesFolders()
	})
	c.usesFolders = gateUsesFolders || slices.ContainsFunc(c.Policies(""), (*policy.Policy).UsesFolders)
}

// revision returns a revision that is in use. Any other has no policy.
func (c *Catalog) revision(id string, number int64) compiledRevision {
	return c.revisions[revisionKey{id: id, number: number}]
}

// Entries returns the policies in order of id.
func (c *Catalog) Entries() []Entry { return c.entries }

// Entry returns one policy, or nil.
func (c *Catalog) Entry(id string) *Entry {
	at, found := slices.BinarySearchFunc(c.entries, id, func(e Entry, id string) int { return strings.Compare(e.ID, id) })
	if !found {
		return nil
	}
	return &c.entries[at]
}

// refusesLive reports whether a policy's live revision is not valid for this release.
func (c *Catalog) refusesLive(id string) bool {
	e := c.Entry(id)
	return e != nil && e.Live() != nil && !e.live.valid
}

// Policies returns every text of a policy that can apply to a cluster: its revisions in use, and its
// guard. With an empty id it returns those of all policies.
func (c *Catalog) Policies(id string) []*policy.Policy {
	var all []*policy.Policy
	for _, e := range c.entries {
		if id != "" && e.ID != id {
			continue
		}
		for _, number := range c.revisionsInUse(&e) {
			if p := c.revision(e.ID, number).policy; p != nil && p.Mode != policy.Off {
				all = append(all, p)
			}
		}
		if e.guard != nil {
			all = append(all, e.guard)
		}
	}
	return all
}

// UsesFolders reports whether matching needs projects' ancestors.
func (c *Catalog) UsesFolders() bool { return c.usesFolders }

// RollingOut reports whether any policy's rollout is underway.
func (c *Catalog) RollingOut() bool { return c.rollingOut }

// RolloutState returns who waits for a place and who has one, as of the last change to any cluster's gate.
func (c *Catalog) RolloutState() rollout.State { return c.state }

// GateFor returns the gate of the cluster with this record.
func (c *Catalog) GateFor(recordID string) *rollout.Gate {
	gate := c.gates.For(recordID)
	gate.Exempt = c.ungated
	return gate
}

// IsNews reports whether a scan's forecast for a cluster may tell the rollouts anything.
func (c *Catalog) IsNews(recordID string, forecast rollout.Report) bool {
	known := c.state.Reports[recordID].Report
	return len(forecast.Asks)+len(known.Asks) > 0 || !forecast.LacksTheSame(known) || !maps.Equal(forecast.Stages, known.Stages)
}

// Ungated returns the catalog as it will be once every rollout has reached every cluster.
func (c *Catalog) Ungated() *Catalog {
	next := *c
	next.ungated = true
	return &next
}
