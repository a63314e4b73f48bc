package enroll

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
)

func (p *planner) planFeatures(member *Membership, identity identityState) {
	p.mem.Unnamed = slices.DeleteFunc(p.mem.Unnamed, func(name feature.Name) bool {
		_, named := p.Desired.Features[name]
		return named
	})
	for _, def := range p.featureOrder() {
		_, named := p.Desired.Features[def.Name]
		if !named && !slices.Contains(p.unnamed(member), def.Name) {
			continue
		}
		status, trouble := p.planFeature(def, member, identity, named)
		if trouble != nil {
			own := *trouble
			own.feature = def.Name
			p.report(&own)
			if status.Outcome != Conflict {
				status.Outcome = Pending
				if own.State == Blocked {
					status.Outcome = NotApplied
				}
			}
			status.Reason, status.Message = own.Reason, clip(own.Message, longestMessage)
		}
		p.addHealth(def.Name, &status)
		p.warnOfOrder(def.Name)
		p.Record.Features[def.Name] = status
	}
}

func (p *planner) planFeature(def *feature.Definition, member *Membership, identity identityState, named bool) (FeatureStatus, *problem) {
	block := feature.Path("features").Child(string(def.Name))
	if flaws := p.Desired.FlawsUnder(block); len(flaws) > 0 {
		return FeatureStatus{}, flawProblem(flaws[0])
	}
	want := p.Desired.Features[def.Name]
	fleet := p.Observed.Features[def.Name]
	if len(want) == 0 && len(fleet.Default) == 0 {
		if !named {
			return p.letGo(def), nil
		}
		return FeatureStatus{}, blocked(NoFleetDefault, "Policy %s asks for the fleet default of %s, and fleet %s has none.", p.Desired.Sources[block], def.Name, p.Observed.Fleet.ID).
			fix("Set a fleet default for %s, or write the settings under %s in the policy.", def.Name, block)
	}
	later := member == nil
	if def.NeedsWorkloadIdentity {
		if identity.trouble != nil {
			return FeatureStatus{}, identity.trouble
		}
		later = later || identity.later
	}
	enabling, trouble := p.planEnabling(def, later)
	if trouble != nil {
		return FeatureStatus{}, trouble
	}

	mem := &featureMemory{}
	if member != nil {
		mem = p.mem.feature(def.Name)
	}
	s := newSpecs(def, want, fleet.Default, p.Observed.Specs[def.Name], mem, !p.mem.JoinedAt.IsZero())
	if a := p.mem.Attempts[specKey(def.Name)]; s.classify(a) {
		// A write that only changed the origin gives the feature no reason to report again.
		if a != nil && !a.Same {
			mem.WrittenAt, mem.UnwellSince = a.landedAt(), time.Time{}
		}
		p.confirm(specKey(def.Name))
	}
	// A default that no policy names is given once. After that, what people do with it is their business.
	if !named && mem.Outcome != "" && s.class != inherits && !p.young {
		return p.letGo(def), nil
	}

	d := s.decide(p.Desired.Overwrite, p.mayFollow(s))
	switch {
	// Whoever takes a halted revision off a cluster is repairing it, so that is never a lost write.
	case d.outcome == Conflict, p.Selection.Halted && s.undone():
		return p.conflict(def, block, s)
	case d.write == nil:
		return FeatureStatus{Outcome: s.settle(d.outcome), Reason: d.reason}, nil
	case !d.write.Sync && d.spec.HasSealedSecret():
		return FeatureStatus{}, blocked(SpecNotWritable, "Writing %s would erase a secret that Hub shows only encrypted.", def.Name).
			fix("List the authMethods in policy %s, with each secret as a Secret Manager reference.", list(p.Desired.Policies))
	}
	step := Step{
		Action: ApplySpec, Feature: def.Name, Spec: d.spec, write: d.write, Changes: changes(def, s.live.Spec, d.spec),
		later: later || enabling, replaces: s.class != absent, Summary: fmt.Sprintf("apply %s: %s", def.Name, d.why),
	}
	if d.write.Sync {
		step.Action, step.Summary = SyncToDefault, fmt.Sprintf("sync %s to the fleet default: %s", def.Name, d.why)
	}
	if step.Membership = p.memberName(member); member != nil {
		step.salt = member.UniqueID
	}
	step.Resource = step.Membership.String() + "/features/" + string(def.Name)
	early := p.turn(def.Name, member)
	step.later = step.later || early != nil
	return FeatureStatus{Outcome: Pending}, cmp.Or(p.propose(step), early)
}

// mayFollow reports whether the member moves to a changed fleet default now. That goes in waves too.
func (p *planner) mayFollow(s *specs) bool {
	if !p.Desired.FollowDefaults || len(s.fleet) == 0 || s.class != inherits && s.class != ours || !s.defaultChanged() {
		return false
	}
	if p.Follows == nil {
		p.Follows, p.FollowedBy = map[string]string{}, p.Desired.Sources["followDefaults"]
	}
	key := p.Observed.Fleet.ID + "/" + string(s.def.Name)
	p.Follows[key] = feature.Digest(s.fleetFields)
	return p.Selection.MayFollow == nil || p.Selection.MayFollow(p.FollowedBy, key, p.Follows[key])
}

// letGo stops looking after a default that no policy names.
func (p *planner) letGo(def *feature.Definition) FeatureStatus {
	p.mem.Unnamed = slices.DeleteFunc(p.mem.Unnamed, func(name feature.Name) bool { return name == def.Name })
	return FeatureStatus{Outcome: Unmanaged}
}

// planEnabling makes sure of the fleet's feature, without which Hub accepts a member's spec and does nothing.
func (p *planner) planEnabling(def *feature.Definition, later bool) (enabling bool, trouble *problem) {
	fleet := p.Observed.Fleet.ID
	step := Step{
		Action: EnableFeature, Feature: def.Name, Membership: MembershipName{Fleet: fleet}, later: later,
		Resource: "projects/" + fleet + "/locations/global/features/" + string(def.Name),
		Summary:  fmt.Sprintf("enable %s in fleet %s", def.Name, fleet),
	}
	found, enabled := p.Observed.Features[def.Name]
	switch {
	case !enabled && p.Desired.Fleet.EnableFeatures:
		return true, p.propose(step)
	case !enabled || found.State == "DISABLING":
		return false, blocked(FeatureNotEnabled, "Feature %s is not enabled in fleet %s.", def.Name, fleet).
			fix("Run gcloud container fleet %s enable --project %s, or set fleet.enableFeatures: true in the policy.", def.Command, fleet)
	case found.State == "ENABLING":
		return false, waiting(OperationPending, "Feature %s is being enabled in fleet %s.", def.Name, fleet)
	}
	p.confirm(step.key())
	return false, nil
}

func (p *planner) conflict(def *feature.Definition, block feature.Path, s *specs) (FeatureStatus, *problem) {
	status := FeatureStatus{Outcome: Conflict}
	var details []string
	for _, path := range latest(def.Missing(s.liveFields, s.wantFields), mostChanges) {
		status.Fields = append(status.Fields, path.String())
		details = append(details, fmt.Sprintf("%s is %q, and policy %s wants %q", path,
			clip(s.live.Spec.Show(path), longestValue), p.sourceOf(block+"."+path), clip(s.want.Show(path), longestValue)))
	}
	return status, blocked(FeatureConflict, "Someone else set %s on this cluster: %s.", def.Name, list(details)).
		fix("Make the policy or the cluster's settings agree, or set onConflict: overwrite in the policy.")
}

// sourceOf returns the policy that set a field, or something under it.
func (in *Input) sourceOf(path feature.Path) string {
	best := feature.Path("")
	for field := range in.Desired.Sources {
		if field.Within(path) && (best == "" || field < best) {
			best = field
		}
	}
	return in.Desired.Sources[best]
}
