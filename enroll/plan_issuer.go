package enroll

import (
	"slices"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// identityState says whether features that need fleet Workload Identity can go ahead.
type identityState struct {
	later   bool     // the issuer is being added
	trouble *problem // it cannot be
}

func (in *Input) wantsIssuer(unnamed []feature.Name) bool {
	if chosen := in.Desired.Fleet.WorkloadIdentity; chosen != nil {
		return *chosen
	}
	return slices.ContainsFunc(feature.All, func(def *feature.Definition) bool {
		_, named := in.Desired.Features[def.Name]
		return def.NeedsWorkloadIdentity && (named || slices.Contains(unnamed, def.Name))
	})
}

func (p *planner) unnamed(member *Membership) []feature.Name {
	if member == nil {
		return p.unnamedDefaults()
	}
	return p.mem.Unnamed
}

// planIssuer turns on fleet Workload Identity in place. An issuer is never removed or replaced.
func (p *planner) planIssuer(member *Membership) identityState {
	c := p.Observed.Cluster
	if c == nil {
		return identityState{} // other members get their issuer from the API that registered them
	}
	var state identityState
	switch {
	case member != nil && member.Issuer != "":
		p.confirm(string(AddIssuer))
		if named, err := ParseCluster(member.Issuer); err == nil && p.links(&Membership{Link: named}) {
			return state
		}
		state.trouble = blocked(IssuerMismatch, "Membership %s has the issuer %s, not the cluster's.", member.Name, member.Issuer).
			fix("Hub cannot replace an issuer. Clear the membership's authority, or delete the membership: %s", member.deleteCommand())
	case !p.wantsIssuer(p.unnamed(member)):
		return identityState{trouble: blocked(WorkloadIdentityRequired, "The feature needs fleet Workload Identity, which a policy turns off.").
			fix("Remove fleet.workloadIdentity: false from policy %s.", p.Desired.Sources["fleet.workloadIdentity"])}
	case c.WorkloadPool == "":
		state.trouble = blocked(WorkloadIdentityRequired, "Fleet Workload Identity is needed, and the cluster has no workload pool.").
			fix("gcloud container clusters update %s --location %s --project %s --workload-pool %[3]s.svc.id.goog", c.Name.Name, c.Name.Location, c.Name.Project)
	case member != nil:
		state.later = true
		state.trouble = p.propose(Step{
			Action: AddIssuer, Resource: member.Name.String(), Membership: member.Name, Issuer: c.Name.issuer(), salt: member.UniqueID,
			Summary: "turn on fleet Workload Identity for " + member.Name.ID,
			Changes: []Change{{Field: "authority.issuer", After: c.Name.issuer()}},
		})
	}
	p.report(state.trouble)
	return state
}
