package feature

import "slices"

// oldPolicyController is the block through which Config Management installed Policy Controller, before
// that was a feature of its own. Hub no longer accepts it, but an old fleet default may still hold it.
const oldPolicyController Path = "policyController"

// Installed is a feature that a spec puts on a cluster.
type Installed struct {
	Feature *Definition
	// Through is the block that installs it, when the spec is another feature's.
	Through Path
}

// Installs lists the features that a cluster has under a whole spec of this one. A suspended or detached one counts.
func (d *Definition) Installs(spec Spec) []Installed {
	var installed []Installed
	if d.Position(spec) != Off {
		installed = append(installed, Installed{Feature: d})
	}
	enabled, _ := spec.Get(oldPolicyController + ".enabled")
	if enabled == true && slices.Contains(d.refused, oldPolicyController) {
		installed = append(installed, Installed{Feature: Lookup(string(PolicyController)), Through: oldPolicyController})
	}
	return installed
}
