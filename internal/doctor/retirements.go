package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// maxMembersNamed keeps a finding about a large fleet readable.
const maxMembersNamed = 10

// checkRetirements warns of members that run something which Google is ending, whoever set it up.
func (e *exam) checkRetirements(ctx context.Context, n *needs) {
	const check = "end dates"
	if !n.fleet {
		return
	}
	before := len(e.findings)
	roster, err := e.bulk.Roster(ctx, n.ID, false)
	if err != nil {
		e.unread(check, n.ID, "the fleet's memberships", err)
	}
	if roster == nil {
		return
	}
	for _, def := range feature.All {
		membersByNotice := map[string][]string{}
		for _, m := range roster.All() {
			entry, err := e.bulk.MemberFeatureOrState(ctx, m.Name, def)
			if err != nil {
				e.unread(check, n.ID, "the members' features", err)
				continue
			}
			for _, notice := range def.Notices(entry.Spec, entry.State) {
				membersByNotice[notice] = append(membersByNotice[notice], m.Name.Location+"/"+m.Name.ID)
			}
		}
		for _, notice := range slices.Sorted(maps.Keys(membersByNotice)) {
			e.report(Warning, check, n.ID, notice+" "+nameMembers(membersByNotice[notice]),
				"gcloud container fleet "+def.Command+" describe --project="+n.ID)
		}
	}
	if len(e.findings) == before {
		e.report(OK, check, n.ID, "No member runs anything that Google is known to be ending.", "")
	}
}

func nameMembers(members []string) string {
	named := strings.Join(members[:min(len(members), maxMembersNamed)], ", ")
	if more := len(members) - maxMembersNamed; more > 0 {
		return fmt.Sprintf("Members: %s and %d more.", named, more)
	}
	return "Members: " + named + "."
}
