package enroll

import (
	"fmt"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/rollout"
)

// planHandOver takes the place of planEnrollment for a cluster that the policies hand over. It records what
// the cluster has, for whoever takes it on. What would stand in the way of enrolling it is no problem here.
func (p *planner) planHandOver() {
	p.report(p.policiesNotReady())
	if p.enrolling() {
		p.recordWhatIsHandedOver()
		p.stopAt(p.planRemovingOwnerLabel())
	}
	if m := p.Record.Membership; m != nil {
		p.Record.Membership = &MembershipStatus{Name: m.Name, Outcome: Unmanaged}
	}
	p.retireAttempts() // a write that is on its way is waited for, so that it cannot surprise the new owner
}

func (p *planner) recordWhatIsHandedOver() {
	p.Record.Membership = nil
	p.Record.Scopes = map[string]Outcome{}
	p.Record.MembershipLabels = nil
	clear(p.Record.Features)
	member := p.membership()
	if member == nil {
		return
	}
	p.member = member
	p.memberName = member.Name
	p.Record.Membership = &MembershipStatus{Name: member.Name.String()}
	for _, def := range feature.All {
		if len(p.Observed.Specs[def.Name].Spec) > 0 {
			p.Record.Features[def.Name] = FeatureStatus{Outcome: Unmanaged}
		}
	}
	for _, b := range p.Observed.Bindings {
		p.Record.Scopes[b.Scope] = Unmanaged
	}
}

// planRemovingOwnerLabel makes the membership itself say that it is not ours, for when the record has been lost or has expired.
func (p *planner) planRemovingOwnerLabel() *problem {
	m := p.member
	if m == nil || !m.handedOver {
		p.confirm(clusterKey(HandOver))
		return nil
	}
	if !m.usable() {
		return membershipInTransition(m)
	}
	label := m.Labels[OwnerLabel]
	return p.propose(Step{
		Action:        HandOver,
		Resource:      m.Name.String(),
		Summary:       "hand over membership " + m.Name.ID + " for good, by removing our label from it",
		Changes:       []Change{{Field: "labels." + OwnerLabel, Before: label}},
		Membership:    m.Name,
		Labels:        map[string]string{OwnerLabel: ""},
		labelsBefore:  map[string]string{OwnerLabel: label},
		membershipUID: m.UniqueID,
		carries:       rollout.Changes{p.wordChange(membershipField)},
	})
}

// handedOverVerdict is for a cluster that a policy hands over, once nothing is on its way.
func handedOverVerdict(policyID string, membership *MembershipStatus, pending *problem) verdict {
	v := verdict{
		state:   reasons[OptedOut].state,
		reason:  OptedOut,
		message: fmt.Sprintf("Policy %s says fleet.membership: unmanaged, so the cluster is left alone.", policyID),
	}
	if membership != nil {
		v.message += " Its membership " + membership.Name + " is someone else's to change or delete."
	}
	if pending != nil {
		v.message += " Only our label is still to be removed from it. " + clip(pending.Message, longestMessage)
		v.fix = pending.Fix
	}
	return v
}
