package enroll

import "github.com/fleet-enroller/enroller/internal/feature"

// lightweight reports whether the target's membership can have neither features nor fleet Workload Identity.
// We never convert one, since its owner chose to do without them.
func (in *Input) lightweight() bool {
	return in.Observed.Cluster != nil && in.Observed.Cluster.Lightweight
}

// planLightweightFeature writes nothing. Every feature is off on such a member, and no fleet default reaches it.
func (p *planner) planLightweightFeature(def *feature.Definition) (FeatureStatus, *problem) {
	if !p.onlyTurnsOff(def) {
		return FeatureStatus{}, p.needsRegularMembership(string(def.Name))
	}
	p.atRest[def.Name] = true
	return FeatureStatus{Outcome: AlreadySet}, nil
}

// needsRegularMembership says that a lightweight member cannot have something that is wanted.
func (in *Input) needsRegularMembership(wanted string) *problem {
	return newProblem(LightweightMembership, "The cluster is a lightweight member, which cannot have %s until it is converted to a regular one.", wanted).
		withFix("gcloud container clusters update %s --unset-membership-type", in.Observed.Cluster.Name.gcloudArgs())
}
