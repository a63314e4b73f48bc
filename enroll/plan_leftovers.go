package enroll

import "slices"

// planLeftovers deletes memberships that we made for a cluster that is gone. They would use up quota for good.
func (p *planner) planLeftovers() {
	var leftovers []string
	for _, m := range p.Observed.Memberships {
		if m.ours() && p.stale(m) {
			leftovers = append(leftovers, m.Name.String())
			p.report(p.planDeletion(m))
		}
	}
	p.ledger.Leftovers = slices.DeleteFunc(p.ledger.Leftovers, func(name string) bool { return !slices.Contains(leftovers, name) })

	for _, key := range p.ledger.attemptKeys() {
		action := p.ledger.Attempts[key].Step.Action
		switch {
		case action == DeleteMembership && p.stillWanted[key]:
			// The membership is still there.
		case action == DeleteMembership:
			p.confirm(key)
			p.retire(key)
		case !p.gone():
			// The rest of the plan deals with it.
		case action == Register && len(leftovers) == 0:
			// It may yet make a membership, which would have to be deleted too.
			p.retire(key)
		default:
			delete(p.ledger.Attempts, key)
		}
	}
}

func (p *planner) planDeletion(m *Membership) *problem {
	step := Step{
		Action:        DeleteMembership,
		Resource:      m.Name.String(),
		Summary:       "delete our membership " + m.Name.ID + ", whose cluster is gone",
		Membership:    m.Name,
		membershipUID: m.UniqueID,
		permission:    cleaningUp,
	}
	if !m.usable() {
		p.stillWanted[step.key()] = true
		return membershipInTransition(m)
	}
	return p.propose(step)
}
