package enroll

import (
	"maps"
	"slices"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// planScopes binds the membership to the policies' scopes, and removes our own bindings to others.
func (p *planner) planScopes() {
	p.Record.Scopes = map[string]Outcome{}
	for _, scope := range p.Desired.Fleet.Scopes {
		p.Record.Scopes[scope] = p.planBinding(scope)
	}
	if p.member == nil {
		return
	}
	for _, scope := range p.Desired.Fleet.Scopes {
		p.ledger.Scopes[scope] = p.Desired.Sources[scopesField]
	}
	allBound := !slices.Contains(slices.Collect(maps.Values(p.Record.Scopes)), Pending)
	for _, b := range p.Observed.Bindings {
		if p.ownsBinding(b) && !slices.Contains(p.Desired.Fleet.Scopes, b.Scope) {
			p.planUnbinding(b, allBound)
		}
	}
	p.confirmUnbindings()
	p.forgetUnboundScopes()
	p.rememberBoundScopes()
}

// confirmUnbindings ends the attempts at removing bindings that are gone.
func (p *planner) confirmUnbindings() {
	for key, a := range p.ledger.Attempts {
		if a.Step.Action == Unbind && !p.stillWanted[key] {
			p.confirm(key)
		}
	}
}

func (p *planner) ownsBinding(b Binding) bool {
	return b.Labels[OwnerLabel] == ownerLabel(p.clusterID()) && !slices.Contains(p.ledger.HandedOverScopes, b.Scope)
}

// bindingName is the name that we give the binding to a scope. Its id has the same form as a membership's.
func bindingName(member MembershipName, scope string) string {
	return member.String() + "/bindings/" + membershipIDs("enroller-"+scope, ClusterName{Name: scope})[0]
}

func (p *planner) planBinding(scope string) Outcome {
	step := Step{
		Action:     Bind,
		Resource:   bindingName(p.memberName, scope),
		Summary:    "bind to scope " + scope,
		Membership: p.memberName,
		Scope:      scope,
		Labels:     map[string]string{OwnerLabel: ownerLabel(p.clusterID())},
		waits:      p.member == nil,
		carries:    p.bindingChange(),
		permission: p.permissionToRestoreScopes(),
		watch:      watched{Scope: scope},
	}
	at := slices.IndexFunc(p.Observed.Bindings, func(b Binding) bool { return b.Scope == scope })
	if at < 0 {
		p.report(p.propose(step))
		return Pending
	}
	switch b := p.Observed.Bindings[at]; {
	case inTransition(b.State):
		p.report(newProblem(OperationPending, "The binding to scope %s is %s.", scope, b.State))
		return Pending
	case !p.ownsBinding(b):
		return Adopted
	default:
		p.confirm(step.key())
		return Created
	}
}

// planUnbinding removes a binding of ours when the policy that asked for it has dropped the scope,
// or the cluster. When that policy was deleted or turned off instead, or excepts the cluster, the binding stays.
// It also stays until allBound, so that a mistyped scope does not take a team's access away.
func (p *planner) planUnbinding(b Binding, allBound bool) {
	askedBy := p.ledger.Scopes[b.Scope]
	if !p.takesBackWhatItDrops(askedBy) {
		p.Record.Scopes[b.Scope] = Unmanaged
		return
	}
	if !allBound {
		p.Record.Scopes[b.Scope] = Created
		return
	}
	step := p.unbindingStep(b)
	step.carries = unbindingChange(askedBy)
	step.permission = p.permissionToRestoreScopes()
	p.report(p.propose(step))
}

func (p *planner) unbindingStep(b Binding) Step {
	return Step{
		Action:     Unbind,
		Resource:   p.memberName.String() + "/bindings/" + b.ID,
		Summary:    "remove our binding to scope " + b.Scope,
		Membership: p.memberName,
		Scope:      b.Scope,
		watch:      watched{Scope: b.Scope},
	}
}

// takesBackWhatItDrops reports whether a binding or a label goes when its policy no longer asks for it here. It does
// if the policy is enforced, on this cluster or on others. But a cluster that is excepted has opted out, and loses nothing.
// Nor does one for which the match fails, since that does not say that it has moved on.
func (in *Input) takesBackWhatItDrops(policyID string) bool {
	enforcedElsewhere := in.Selection.Enforcing != nil && in.Selection.Enforcing(policyID)
	movedOn := enforcedElsewhere && !slices.Contains(in.Selection.Sparing, policyID)
	return slices.Contains(in.Desired.Policies, policyID) || movedOn
}

// forgetUnboundScopes keeps a scope in the ledger only while a binding of ours to it exists, or could still appear.
func (p *planner) forgetUnboundScopes() {
	if p.ledger.hasAttemptAt(Bind) {
		return
	}
	for scope := range p.ledger.Scopes {
		bound := slices.ContainsFunc(p.Observed.Bindings, func(b Binding) bool { return b.Scope == scope && p.ownsBinding(b) })
		if !bound && !slices.Contains(p.Desired.Fleet.Scopes, scope) {
			delete(p.ledger.Scopes, scope)
		}
	}
}

// scopesDigest is empty for no scopes.
func scopesDigest(sorted []string) string {
	if len(sorted) == 0 {
		return ""
	}
	return feature.Digest(sorted)
}

// rememberBoundScopes notes the scopes that the membership has, once no binding is left to make or remove.
func (p *planner) rememberBoundScopes() {
	isAboutScopes := func(action Action) bool { return action == Bind || action == Unbind }
	planned := slices.ContainsFunc(slices.Concat(p.Steps, p.withheld), func(step Step) bool { return isAboutScopes(step.Action) })
	if p.Selection.Gate == nil || planned || p.ledger.hasAttemptAt(Bind) || p.ledger.hasAttemptAt(Unbind) {
		return
	}
	var bound []string
	for _, scope := range slices.Sorted(maps.Keys(p.Record.Scopes)) {
		if p.Record.Scopes[scope] != Pending {
			bound = append(bound, scope)
		}
	}
	p.ledger.ScopesAtRest = p.ledger.ScopesAtRest.reached(scopesDigest(bound), p.ledger.wroteUnderPlace(Bind, Unbind), p.Now)
}

// permissionToRestoreScopes returns the permission of a binding or an unbinding, if the policies want just the
// scopes that the membership had.
func (p *planner) permissionToRestoreScopes() permission {
	if !p.gated() || p.member == nil {
		return noPermission
	}
	had, wanted := p.ledger.ScopesAtRest, scopesDigest(p.Desired.Fleet.Scopes)
	switch {
	case wanted != "" && wanted == had.Now:
		return restoring
	case p.goesBackTo(had, wanted):
		return rollingBack
	default:
		return noPermission
	}
}
