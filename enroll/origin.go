package enroll

import (
	"slices"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// Wrote says, for each field of a live spec that holds a value which we sent, why we sent it.
func (r Result) Wrote(name feature.Name, live feature.Spec) map[string]string {
	why := map[string]string{}
	mem := recall(r.Record.Memory).Features[name]
	if mem == nil {
		return why
	}
	for path, value := range feature.Lookup(string(name)).Fields(live) {
		for _, w := range mem.Writes {
			switch {
			case !w.Confirmed || w.Spec[path] != value:
			case w.Want[path] != "":
				why[path.String()] = "an earlier revision of a policy"
			case slices.Contains(w.Implied, path):
				why[path.String()] = "Fleet Enroller, since the other settings need it"
			case w.Base[path] == value:
				why[path.String()] = "an earlier fleet default"
			}
		}
	}
	return why
}
