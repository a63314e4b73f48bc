package revision

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/store"
	"github.com/fleet-enroller/enroller/policy"
)

// Catalog is every policy at one moment. It never changes, and is safe to share.
type Catalog struct {
	version     time.Time
	sources     policy.Sources
	entries     []Entry
	compiled    map[revisionKey]compiled
	usesFolders bool
}

// Entry is one policy in the catalog.
type Entry struct {
	ID     string
	Status store.PolicyStatus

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
	return []int64{e.Status.LiveRevision}
}

func (c *Catalog) link() {
	for i := range c.entries {
		e := &c.entries[i]
		e.live = c.compiled[revisionKey{e.ID, e.Status.LiveRevision}]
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

// Select returns the policies that apply to a cluster.
func (c *Catalog) Select(cluster enroll.Candidate) enroll.Selection {
	s := selection{subject: cluster.Subject}
	for i := range c.entries {
		e := &c.entries[i]
		s.add(e.live, e.Status.LiveRevision)
	}
	c.guard(&s, cluster.Registered)
	return s.Selection
}

// guard holds a cluster back for an invalid enforce policy. If that has a good revision, which can only
// be a dry run or off, the one thing held back is registering under other policies.
func (c *Catalog) guard(s *selection, registered bool) {
	for i := range c.entries {
		e := &c.entries[i]
		if e.guard != nil && (e.Status.LiveDigest == "" || !registered && len(s.Enforced) > 0) && s.matches(e.guard) {
			s.invalid(e.ID)
		}
	}
}

type selection struct {
	enroll.Selection
	subject policy.Subject
}

func (s *selection) matches(p *policy.Policy) bool {
	match := p.Match(s.subject)
	const mostWarnings = 10
	if match.Err != nil && len(s.Warnings) < mostWarnings {
		if warning := fmt.Sprintf("Policy %s is taken not to match: %.300s", p.ID, match.Err); !slices.Contains(s.Warnings, warning) {
			s.Warnings = append(s.Warnings, warning)
		}
	}
	return match.Matched
}

func (s *selection) add(revision compiled, number int64) {
	p := revision.Policy
	if p == nil || p.Mode == policy.Off || !p.Matchable() || !s.matches(p) {
		return
	}
	switch {
	case !revision.valid && p.Mode == policy.Enforce:
		s.invalid(p.ID)
		return
	case !revision.valid:
		return
	case p.Mode == policy.Enforce:
		s.Enforced = append(s.Enforced, p)
	default:
		s.DryRun = append(s.DryRun, p)
		return
	}
	if s.Revisions == nil {
		s.Revisions = map[string]int64{}
	}
	s.Revisions[p.ID] = number
}

func (s *selection) invalid(id string) {
	s.Wait = &enroll.Wait{
		Reason:  enroll.PolicyInvalid,
		Message: fmt.Sprintf("Policy %s matches the cluster, is invalid, and has no good revision to enforce.", id),
		Fix:     fmt.Sprintf("Correct the errors listed in policyStatus/%s.", id),
	}
}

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
