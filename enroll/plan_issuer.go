package enroll

import (
	"slices"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// workloadIdentity says whether the features that need fleet Workload Identity can go ahead.
type workloadIdentity struct {
	// beingAdded says that they have to wait for this plan's step.
	beingAdded bool
	// obstacle says why they cannot.
	obstacle *problem
}

// planIssuer turns on fleet Workload Identity in place. An issuer is never removed or replaced.
func (p *planner) planIssuer() workloadIdentity {
	c := p.Observed.Cluster
	var identity workloadIdentity
	switch {
	case c == nil:
		// Other members get their issuer from the API that registered them.
	case p.lightweight():
		// Each feature reports that for itself.
		if chosen := p.Desired.Fleet.WorkloadIdentity; chosen != nil && *chosen {
			identity.obstacle = p.needsRegularMembership("fleet Workload Identity")
		}
	case p.member != nil && p.member.Issuer != "":
		p.confirm(clusterKey(AddIssuer))
		identity.obstacle = p.foreignIssuer()
	case !p.wantsIssuer():
		// That is no problem for the cluster, only for a feature that needs it.
		identity.obstacle = newProblem(WorkloadIdentityRequired, "The feature needs fleet Workload Identity, which a policy turns off.").
			withFix("Remove fleet.workloadIdentity: false from policy %s.", p.Desired.Sources["fleet.workloadIdentity"])
		return identity
	case c.WorkloadPool == "":
		identity.obstacle = newProblem(WorkloadIdentityRequired, "Fleet Workload Identity is needed, and the cluster has no workload pool.").
			withFix("gcloud container clusters update %s --workload-pool %s.svc.id.goog", c.Name.gcloudArgs(), c.Name.Project)
	case p.member == nil:
		// The membership is created with its issuer.
	default:
		identity.beingAdded = true
		identity.obstacle = p.propose(Step{
			Action:        AddIssuer,
			Resource:      p.member.Name.String(),
			Summary:       "turn on fleet Workload Identity for " + p.member.Name.ID,
			Changes:       issuerChanges(c.Name.issuer()),
			Membership:    p.member.Name,
			Issuer:        c.Name.issuer(),
			membershipUID: p.member.UniqueID,
			carries:       p.issuerChange(),
		})
	}
	p.report(p.blamingDefaultForIssuer(identity.obstacle))
	return identity
}

// wantsIssuer takes the policies' word if they give one, and otherwise asks whether any feature needs it.
func (p *planner) wantsIssuer() bool {
	if chosen := p.Desired.Fleet.WorkloadIdentity; chosen != nil {
		return *chosen
	}
	return slices.ContainsFunc(feature.All, func(def *feature.Definition) bool {
		return def.NeedsWorkloadIdentity && p.plansFor(def.Name) && !p.onlyTurnsOff(def)
	})
}

// foreignIssuer reports a membership whose issuer is another cluster's.
func (p *planner) foreignIssuer() *problem {
	cluster, err := ParseCluster(p.member.Issuer)
	if err == nil && p.isTarget(cluster) {
		return nil
	}
	return newProblem(IssuerMismatch, "Membership %s has the issuer %s, not the cluster's.", p.member.Name, p.member.Issuer).
		withFix("Hub cannot replace an issuer. Clear the membership's authority, or delete the membership: %s", p.member.deleteCommand())
}

func issuerChanges(issuer string) []Change {
	return []Change{{Field: "authority.issuer", After: issuer}}
}
