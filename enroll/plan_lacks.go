package enroll

import "slices"

// This file tells the rollouts of the changes that a cluster neither has nor asks for. Without that, its
// stage would look like one in which nothing changes, and later stages would go ahead.

// lacks returns, for each policy that cannot be applied to the cluster now, the reason. delayed names those
// of them that only have to wait for something that ends by itself.
func (p *planner) lacks() (lacks map[string]string, delayed []string) {
	lacks = p.lacksToGoOnWithout()
	for _, trouble := range p.problems {
		if !p.gated() || !p.keepsFromAsking(trouble) {
			continue
		}
		for _, id := range p.policiesStoppedBy(trouble) {
			if lacks[id] != "" || p.asksOrIsWatchedFor(id) {
				continue
			}
			lacks[id] = string(trouble.Reason)
			if trouble.endsByItself(p.problems) {
				delayed = append(delayed, id)
			}
		}
	}
	slices.Sort(delayed)
	return lacks, delayed
}

// lacksToGoOnWithout returns the reason for each policy that no rollout should wait to see on the cluster:
// its problem lasts, or a fault keeps it from starting its write.
func (p *planner) lacksToGoOnWithout() map[string]string {
	lacks := map[string]string{}
	for _, trouble := range p.problems {
		givenUpForNow := trouble.State == Retrying && p.gated() && !p.ledger.watchesAnything(p.Selection.Gate, p.Now)
		if !reasons[trouble.Reason].lasts() && !givenUpForNow {
			continue
		}
		for _, id := range p.policiesStoppedBy(trouble) {
			if lacks[id] == "" {
				lacks[id] = string(trouble.Reason)
			}
		}
	}
	if p.writes == readOnly {
		for _, id := range carriedBy(p.Steps).Policies() {
			lacks[id] = string(ReadOnly)
		}
	}
	return lacks
}

// keepsFromAsking reports whether a problem has stopped the plan before a write that may be due could ask for its place.
func (p *planner) keepsFromAsking(trouble *problem) bool {
	if trouble.feature == "" {
		return trouble == p.stoppedAt
	}
	wasProposed := p.stillWanted[specKey(trouble.feature)]
	return !wasProposed || trouble.Reason == FeatureOrder // a write that is out of turn is only shown
}

// asksOrIsWatchedFor reports whether the cluster asks for a place for a policy's changes, or has one. That
// policy's rollout then waits for it anyway.
func (p *planner) asksOrIsWatchedFor(policyID string) bool {
	owners := carriedBy(slices.Concat(p.asks, p.ready)).Policies()
	return slices.Contains(owners, policyID) || p.ledger.awaitsVerdictOn(policyID)
}

// policiesStoppedBy returns the policies that name a problem's feature, or all for a problem of the whole cluster.
func (p *planner) policiesStoppedBy(trouble *problem) []string {
	if trouble.policies != nil {
		return trouble.policies
	}
	if trouble.feature == "" {
		return p.Desired.Policies
	}
	return p.policiesNaming(trouble.feature)
}
