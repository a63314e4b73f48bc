package enroll

import (
	"maps"
	"slices"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// mostContainerdWrites covers a write that is under way, the one before it, and a rollback of both.
const mostContainerdWrites = 3

// containerdLedger tells our values in a cluster's containerdConfig from other people's. It is stored.
type containerdLedger struct {
	// Written holds the fields that the policies set in each of our latest writes, oldest first.
	Written []feature.Fields `json:"written,omitempty"`
}

// with returns a ledger that has one more write. l may be nil.
func (l *containerdLedger) with(fields feature.Fields) *containerdLedger {
	var written []feature.Fields
	if l != nil {
		written = slices.DeleteFunc(slices.Clone(l.Written), func(old feature.Fields) bool { return maps.Equal(old, fields) })
	}
	return &containerdLedger{Written: latest(append(written, fields), mostContainerdWrites)}
}

// theirs returns those of the fields in which the cluster has a value that someone else gave it.
func (l *containerdLedger) theirs(live feature.Fields, fields []feature.Path) []feature.Path {
	return slices.DeleteFunc(slices.Clone(fields), func(path feature.Path) bool {
		unset := feature.Containerd.Holds(live, path, "")
		ours := slices.ContainsFunc(l.Written, func(written feature.Fields) bool { return written[path] == live[path] })
		return unset || ours
	})
}

// startContainerdLedger begins to tell whose values are whose. Format 1 did not, so where the policy's
// revision had reached the cluster under it and was allowed to write, what the policy sets is taken to be ours.
func (p *planner) startContainerdLedger(want feature.Fields) {
	if p.ledger.Containerd != nil {
		return
	}
	p.ledger.Containerd = &containerdLedger{}
	source := p.sourceOf(containerdField)
	had, reached := p.Candidate().Revisions[source]
	if reached && had == p.Selection.Revisions[source] && p.Desired.Cluster.AllowNodeRecreation {
		p.ledger.Containerd = p.ledger.Containerd.with(want)
	}
}
