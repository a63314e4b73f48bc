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
	// Agreed is what the policies wanted when the cluster last had all of it, whoever put it there.
	Agreed feature.Fields `json:"agreed,omitempty"`
}

// with returns a ledger that has one more write. l may be nil.
func (l *containerdLedger) with(fields feature.Fields) *containerdLedger {
	var next containerdLedger
	if l != nil {
		next = *l
	}
	written := slices.DeleteFunc(slices.Clone(next.Written), func(old feature.Fields) bool { return maps.Equal(old, fields) })
	next.Written = latest(append(written, fields), mostContainerdWrites)
	return &next
}

// theirs returns those of the fields in which the cluster has a value that someone else gave it. A value
// that agreed with the policies until they named another version of its secret is not among them.
func (l *containerdLedger) theirs(liveSpec, wantedSpec feature.Spec, fields []feature.Path) []feature.Path {
	def := feature.Containerd
	live := def.Fields(liveSpec)
	liveButSecrets, wantedButSecrets := def.Fields(liveSpec.WithoutSecretURIs()), def.Fields(wantedSpec.WithoutSecretURIs())
	return slices.DeleteFunc(slices.Clone(fields), func(path feature.Path) bool {
		unset := def.Holds(live, path, "")
		ours := slices.ContainsFunc(l.Written, func(written feature.Fields) bool { return written[path] == live[path] })
		onlySecretMoved := l.Agreed[path] == live[path] && liveButSecrets[path] == wantedButSecrets[path]
		return unset || ours || onlySecretMoved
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
