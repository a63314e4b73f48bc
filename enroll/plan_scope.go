package enroll

import (
	"fmt"
	"maps"
	"slices"

	"github.com/fleet-enroller/enroller/internal/feature"
)

const scopesField feature.Path = "fleet.scopes"

// Binding gives a team's scope access to a membership.
type Binding struct {
	ID, Scope string
	Labels    map[string]string
	State     string
}

func (in *Input) usesScopes(mem *memory) bool {
	return len(in.Desired.Fleet.Scopes) > 0 || len(mem.Scopes) > 0
}

// planScopes binds the membership to the policies' scopes, and removes our own bindings to others.
func (p *planner) planScopes(member *Membership) {
	name, owner := p.memberName(member), ownerLabel(p.identity())
	p.Record.Scopes = map[string]Outcome{}
	for _, scope := range p.Desired.Fleet.Scopes {
		step := Step{
			Action: Bind, Membership: name, Scope: scope, later: member == nil, Labels: map[string]string{OwnerLabel: owner},
			Resource: name.String() + "/bindings/" + membershipIDs("enroller-"+scope, ClusterName{Name: scope})[0],
			Summary:  "bind to scope " + scope,
		}
		at := slices.IndexFunc(p.Observed.Bindings, func(b Binding) bool { return b.Scope == scope })
		p.Record.Scopes[scope] = Pending
		switch {
		case at < 0:
			p.report(p.propose(step))
		case p.Observed.Bindings[at].State == "CREATING" || p.Observed.Bindings[at].State == "DELETING":
			p.report(waiting(OperationPending, "The binding to scope %s is %s.", scope, p.Observed.Bindings[at].State))
		case p.Observed.Bindings[at].Labels[OwnerLabel] != owner:
			p.Record.Scopes[scope] = Adopted
		default:
			p.Record.Scopes[scope] = Created
			p.confirm(step.key())
		}
		if member != nil {
			p.mem.Scopes[scope] = p.Desired.Sources[scopesField]
		}
	}
	if member != nil {
		p.planUnbinding(name, owner)
	}
}

func (p *planner) planUnbinding(name MembershipName, owner string) {
	for _, b := range p.Observed.Bindings {
		if b.Labels[OwnerLabel] != owner || slices.Contains(p.Desired.Fleet.Scopes, b.Scope) {
			continue
		}
		// Deleting a policy removes nothing. A binding goes when a policy that is still enforced has dropped it, or the cluster.
		asker := p.mem.Scopes[b.Scope]
		if !slices.Contains(p.Desired.Policies, asker) && (p.Selection.Enforcing == nil || !p.Selection.Enforcing(asker)) {
			p.Record.Scopes[b.Scope] = Unmanaged
			continue
		}
		p.report(p.propose(Step{
			Action: Unbind, Membership: name, Scope: b.Scope, Resource: name.String() + "/bindings/" + b.ID,
			Summary: fmt.Sprintf("remove our binding to scope %s", b.Scope),
		}))
	}
	for key, a := range p.mem.Attempts {
		if a.Step.Action == Unbind && !p.wanted[key] {
			p.confirm(key)
		}
	}
	// A scope is remembered while a binding of ours to it exists, or could still appear.
	binding := slices.ContainsFunc(slices.Collect(maps.Values(p.mem.Attempts)), func(a *attempt) bool { return a.Step.Action == Bind })
	maps.DeleteFunc(p.mem.Scopes, func(scope, _ string) bool {
		return !binding && !slices.Contains(p.Desired.Fleet.Scopes, scope) &&
			!slices.ContainsFunc(p.Observed.Bindings, func(b Binding) bool { return b.Scope == scope && b.Labels[OwnerLabel] == owner })
	})
}
