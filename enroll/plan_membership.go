package enroll

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// OwnerLabel marks a membership that we created. Its value is the cluster's ID, cut to a label's length.
const OwnerLabel = "fleet-enroller-cluster-id"

// gkePatience is how long GKE is given to register a cluster that was created with a fleet.
const gkePatience = 30 * time.Minute

// A default may land late, on top of our write, so a new membership is looked at again after these times.
var lateLooks = []time.Duration{2 * time.Minute, 10 * time.Minute}

func ownerLabel(clusterID string) string { return strings.ToLower(clusterID[:min(len(clusterID), 63)]) }

func (m *Membership) ours() bool { return m.Kind == "gke" && m.Labels[OwnerLabel] != "" }

func (m *Membership) usable() bool { return m.State != "CREATING" && m.State != "DELETING" }

func (m *Membership) deleteCommand() string {
	return fmt.Sprintf("gcloud container fleet memberships delete %s --location %s --project %s", m.Name.ID, m.Name.Location, m.Name.Fleet)
}

// stale reports whether m was made for a cluster that no longer exists.
func (in *Input) stale(m *Membership) bool {
	c := in.Observed.Cluster
	switch {
	case in.Target.IsMember():
		return false
	case c == nil:
		return true
	case m.Labels[OwnerLabel] == ownerLabel(c.ID):
		return false
	}
	reported := c.Membership.Location == m.Name.Location && c.Membership.ID == m.Name.ID
	return m.CreatedAt.Before(c.CreatedAt) || !reported && (m.ours() || m.ClusterMissing)
}

// membership returns the target's membership, or nil.
func (in *Input) membership() *Membership {
	for _, m := range in.Observed.Memberships {
		if !in.stale(m) {
			return m
		}
	}
	return nil
}

// admission says why the target cannot be in the fleet that its policies chose.
func (in *Input) admission() *problem {
	o := in.Observed
	if in.Target.IsMember() {
		if !o.Project.Is(o.Fleet.ID) {
			return in.otherFleet(o.Project.ID)
		}
		return nil
	}
	if o.Fleet.ID == "" {
		return blocked(FleetNotChosen, "No policy says which fleet the cluster joins, and a cluster is never moved afterwards.").
			fix("Set fleet.project in policy %s to a fleet's project, or to own.", list(in.Desired.Policies))
	}
	if !in.Fleets.allows(o.Fleet, o.Project) {
		return blocked(FleetNotAllowed, "ENROLLER_FLEETS does not let clusters in project %s join fleet %s.", o.Project.ID, o.Fleet.ID).
			fix("Add projects/%s, or its folder, under %s in ENROLLER_FLEETS and deploy; or narrow the policy's match.", o.Project.ID, o.Fleet.ID)
	}
	if current := cmp.Or(o.Cluster.Membership.Fleet, o.Cluster.FleetProject); current != "" && !o.Fleet.Is(current) {
		return in.otherFleet(current)
	}
	return nil
}

func (in *Input) otherFleet(current string) *problem {
	return blocked(OtherFleet, "The cluster is in fleet %s, not %s. A cluster is never moved.", current, in.Observed.Fleet.ID).
		fix("Unregister it from %s yourself, or give it a policy whose fleet.project is that fleet.", current)
}

// planLeftovers deletes memberships that we made for a cluster that is gone. They would use up quota for good.
func (p *planner) planLeftovers() {
	found := map[string]bool{}
	for _, m := range p.Observed.Memberships {
		if !m.ours() || !p.stale(m) {
			continue
		}
		step := Step{
			Action: DeleteMembership, Resource: m.Name.String(), Membership: m.Name, salt: m.UniqueID,
			Summary: "delete our membership " + m.Name.ID + ", whose cluster is gone",
		}
		found[step.Resource], p.wanted[step.key()] = true, true
		if m.usable() {
			p.report(p.propose(step))
		} else {
			p.report(waiting(OperationPending, "Membership %s is %s.", m.Name, m.State))
		}
	}
	p.mem.Leftovers = slices.DeleteFunc(p.mem.Leftovers, func(name string) bool { return !found[name] })
	for _, key := range slices.Sorted(maps.Keys(p.mem.Attempts)) {
		switch action := p.mem.Attempts[key].Step.Action; {
		case action == DeleteMembership && !p.wanted[key]:
			p.confirm(key)
			p.retire(key)
		case p.gone() && action == Register && len(found) == 0:
			p.retire(key)
		case p.gone() && action != DeleteMembership:
			delete(p.mem.Attempts, key)
		}
	}
}

func (p *planner) leftBehind() string {
	for _, m := range p.Observed.Memberships {
		if !m.ours() {
			p.Record.Fix = m.deleteCommand()
			return " Its membership " + m.Name.String() + " was not made by us, so it is left in place."
		}
	}
	return ""
}

// planMembership adopts or registers. With no member but goesOn, what follows is planned for later.
func (p *planner) planMembership() (member *Membership, goesOn bool) {
	var live []MembershipName
	replacing := false
	for _, m := range p.Observed.Memberships {
		switch {
		case !p.stale(m):
			live = append(live, m.Name)
		case m.ours():
			replacing = true
		default:
			return nil, !p.report(blocked(StaleMembership, "Membership %s belongs to an earlier cluster of this name, and we did not create it.", m.Name).
				fix("%s", m.deleteCommand()))
		}
	}
	member = p.membership()
	switch {
	case member == nil:
		p.Record.Membership = nil
		clear(p.Record.Features)
		return nil, !p.report(p.planRegistration(replacing))
	case len(live) > 1:
		return nil, !p.report(blocked(DuplicateMembership, "The cluster has %d memberships: %s.", len(live), list(live)).
			fix("Delete the one that is not in use: gcloud container fleet memberships delete ID --location LOCATION --project %s", p.Observed.Fleet.ID))
	case !p.Observed.Fleet.Is(member.Name.Fleet):
		return nil, !p.report(p.otherFleet(member.Name.Fleet))
	case !member.usable():
		return nil, !p.report(waiting(OperationPending, "Membership %s is %s.", member.Name, member.State))
	}

	if p.mem.UniqueID != member.UniqueID {
		clear(p.Record.Features)
	}
	p.meet(p.mem, member)
	p.confirm(string(Register))
	p.Record.Membership = &MembershipStatus{Name: member.Name.String(), Outcome: Adopted}
	if member.ours() {
		p.Record.Membership.Outcome = Created
	}
	if joined := p.mem.JoinedAt; !joined.IsZero() {
		if next := slices.IndexFunc(lateLooks, func(d time.Duration) bool { return p.Now.Before(joined.Add(d)) }); next >= 0 {
			p.young = true
			p.look(joined.Add(lateLooks[next]))
		}
	}
	return member, true
}

// meet starts the memory afresh for a membership that it has not seen.
func (in *Input) meet(mem *memory, member *Membership) {
	if mem.UniqueID == member.UniqueID {
		return
	}
	mem.UniqueID, mem.JoinedAt, mem.Unnamed, mem.Hint = member.UniqueID, time.Time{}, nil, ""
	clear(mem.Features)
	clear(mem.Scopes)
	maps.DeleteFunc(mem.Attempts, func(_ string, a *attempt) bool {
		return a.Step.Feature != "" || a.Step.Action == AddIssuer || a.Step.Action == Bind
	})
	if member.ours() && mem.Claim == member.Name.String() {
		mem.JoinedAt, mem.Unnamed = in.Now, in.unnamedDefaults()
	} else if in.Now.Sub(member.CreatedAt) < lateLooks[len(lateLooks)-1] {
		mem.JoinedAt = member.CreatedAt // a default can land late on someone else's new membership too
	}
	mem.Claim = ""
	if member.ours() {
		mem.Claim = member.Name.String()
	}
}

// unnamedDefaults lists the fleet defaults that a new membership gets though no policy names them.
func (in *Input) unnamedDefaults() []feature.Name {
	var names []feature.Name
	refused := in.Desired.Fleet.WorkloadIdentity != nil && !*in.Desired.Fleet.WorkloadIdentity
	for _, def := range feature.All {
		_, named := in.Desired.Features[def.Name]
		if !named && len(in.Observed.Features[def.Name].Default) > 0 && (!refused || !def.NeedsWorkloadIdentity) {
			names = append(names, def.Name)
		}
	}
	return names
}

// memberName returns the name of the membership, or of the one that the plan creates.
func (p *planner) memberName(member *Membership) MembershipName {
	if member != nil {
		return member.Name
	}
	return p.Steps[slices.IndexFunc(p.Steps, func(s Step) bool { return s.Action == Register })].Membership
}

func (in *Input) candidateNames() []MembershipName {
	var names []MembershipName
	for _, id := range membershipIDs(in.Desired.Fleet.MembershipID, in.Target.Cluster) {
		names = append(names, MembershipName{in.Observed.Fleet.ID, cmp.Or(in.Desired.Fleet.Location, in.Target.Cluster.region()), id})
	}
	return names
}

func (p *planner) planRegistration(replacing bool) *problem {
	c := p.Observed.Cluster
	if c.FleetProject != "" && c.Membership.IsZero() && p.Now.Before(c.CreatedAt.Add(gkePatience)) {
		return waiting(ClusterNotReady, "GKE is still registering the cluster in fleet %s.", c.FleetProject)
	}
	if p.Desired.Fleet.Project == "" && p.Fleets != nil {
		unchosen := *p.Input
		unchosen.Observed.Fleet = Project{}
		return unchosen.admission()
	}
	names := slices.DeleteFunc(p.candidateNames(), func(name MembershipName) bool { return slices.Contains(p.Observed.Taken, name) })
	if len(names) == 0 {
		return blocked(MembershipIDTaken, "Other clusters have the memberships %s.", list(p.candidateNames())).
			fix(`Set fleet.membershipId in the policy, such as "{project}-{location}-{name}".`)
	}
	step := Step{
		Action: Register, Resource: names[0].String(), Membership: names[0], Cluster: c.Name, later: replacing,
		Labels:  map[string]string{OwnerLabel: ownerLabel(c.ID)},
		Summary: fmt.Sprintf("register as %s in fleet %s, %s", names[0].ID, names[0].Fleet, names[0].Location),
	}
	if p.wantsIssuer(p.unnamedDefaults()) && c.WorkloadPool != "" {
		step.Issuer = c.Name.issuer()
		step.Changes = []Change{{Field: "authority.issuer", After: step.Issuer}}
	}
	// A request that got no answer may yet make a membership, so none goes out under another name meanwhile.
	if a := p.mem.Attempts[step.key()]; a != nil && a.Unsure && a.Step.Resource != step.Resource &&
		p.Now.Before(a.StartedAt.Add(replyLag)) && !slices.ContainsFunc(p.Observed.Taken, func(n MembershipName) bool { return n.String() == a.Step.Resource }) {
		return waiting(OperationPending, "Waiting to see whether %q, which got no answer, took effect.", a.Step.Summary)
	}
	return p.propose(step)
}
