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
	version     time.Time
	entries     []Entry
	compiled    map[revisionKey]compiled
	usesFolders bool
	assumed     string
	rollingOut  bool
}

// Entry is one policy in the catalog.
type Entry struct {
	ID     string
	Status store.PolicyStatus
	Gate   rollout.Gate

	live  compiled
	guard *policy.Policy
}

// Live returns the live revision, or nil.
func (e *Entry) Live() *policy.Policy { return e.live.Policy }

// inUse lists the revisions that clusters may have.
func (e *Entry) inUse() []int64 {
	if e.Status.LiveRevision == 0 {
		return nil
	}
	numbers := []int64{e.Status.LiveRevision}
	if r := e.Status.Rollout; r.Underway() {
		numbers = slices.Concat(numbers, r.Unfinished, []int64{r.Completed.Revision})
	}
	slices.Sort(numbers)
	return slices.DeleteFunc(slices.Compact(numbers), func(n int64) bool { return n == 0 })
}

func (c *Catalog) link() {
	for i := range c.entries {
		e := &c.entries[i]
		e.live = c.compiled[revisionKey{e.ID, e.Status.LiveRevision}]
		c.rollingOut = c.rollingOut || e.Status.Rollout.Underway()
		e.Gate = rollout.NewGate(e.ID, e.Status.Rollout)
	}
	c.usesFolders = slices.ContainsFunc(c.Policies(""), (*policy.Policy).UsesFolders)
}

// Entries returns the policies in order of id.
func (c *Catalog) Entries() []Entry { return c.entries }

// Entry returns one policy, or nil.
func (c *Catalog) Entry(id string) *Entry {
	if at, found := slices.BinarySearchFunc(c.entries, id, func(e Entry, id string) int { return strings.Compare(e.ID, id) }); found {
		return &c.entries[at]
	}
	return nil
}

// Policies returns every text of one policy, or of all, that can apply to a cluster.
func (c *Catalog) Policies(id string) []*policy.Policy {
	var all []*policy.Policy
	for _, e := range c.entries {
		if id != "" && e.ID != id {
			continue
		}
		for _, number := range e.inUse() {
			if p := c.compiled[revisionKey{e.ID, number}].Policy; p != nil && p.Mode != policy.Off {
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

// AllPolicies, given to Assuming, stands for every policy.
const AllPolicies = "/"

// Assuming returns the catalog as it will be once a policy's rollout has reached every cluster.
func (c *Catalog) Assuming(id string) *Catalog {
	assumed := *c
	assumed.assumed = id
	return &assumed
}

func (c *Catalog) assumes(id string) bool { return c.assumed == id || c.assumed == AllPolicies }

// With returns the catalog as it would be if these policies were live, in place of any with their ids.
func (c *Catalog) With(policies []*policy.Policy) *Catalog {
	next := *c
	next.entries, next.compiled = slices.Clone(c.entries), maps.Clone(c.compiled)
	for _, p := range policies {
		e := Entry{ID: p.ID}
		if old := c.Entry(p.ID); old != nil {
			e.Status.LiveRevision = old.Status.LiveRevision
		}
		e.Status.LiveRevision++
		next.compiled[revisionKey{p.ID, e.Status.LiveRevision}] = compiled{Policy: p, valid: true}
		next.entries = append(slices.DeleteFunc(next.entries, func(old Entry) bool { return old.ID == p.ID }), e)
	}
	slices.SortFunc(next.entries, func(a, b Entry) int { return strings.Compare(a.ID, b.ID) })
	next.link()
	return &next
}

// RollingOut reports whether any policy's rollout is underway.
func (c *Catalog) RollingOut() bool { return c.rollingOut }
