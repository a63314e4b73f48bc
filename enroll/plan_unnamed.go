package enroll

import (
	"fmt"
	"slices"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/memberspec"
)

// A fleet default that no policy names can block a cluster. Nothing in the policies explains that, so the record does.

// blamingUnnamedDefault returns a feature's problem. If that blocks the cluster and no policy names the
// feature, it adds which default is the cause, and how to stop following it.
func (p *planner) blamingUnnamedDefault(def *feature.Definition, trouble *problem) *problem {
	unnamed := p.plansFor(def.Name) && !p.names(def.Name)
	if trouble == nil || trouble.State != Blocked || !unnamed {
		return trouble
	}
	blamed := *trouble
	blamed.Message = fmt.Sprintf("No policy names %s, so the cluster follows its default in fleet %s. %s", def.Name, p.Observed.Fleet.ID, trouble.Message)
	blamed.Fix = fmt.Sprintf("To stop following the fleet default for %s, %s, or remove the default from the fleet.", def.Name, p.howToStopFollowing(def))
	if trouble.Fix != "" {
		blamed.Fix += " Otherwise: " + trouble.Fix
	}
	return &blamed
}

// howToStopFollowing never advises turning off a feature that the member has, since that would uninstall it.
func (p *planner) howToStopFollowing(def *feature.Definition) string {
	spec := memberspec.Classify(p.memberSpec(def))
	switch {
	case spec.Class == memberspec.Absent:
		return turningOff(def)
	case p.Desired.FollowDefaults && spec.DefaultChanged():
		return "turn followDefaults off in policy " + p.Desired.Sources["followDefaults"]
	default:
		return ownSettings(def)
	}
}

// turningOff says how a policy keeps a feature off the cluster, as far as one can.
func turningOff(def *feature.Definition) string {
	settings := def.OffSettings()
	if len(settings) == 0 {
		return ownSettings(def)
	}
	return fmt.Sprintf("set %s.%s to %v in a policy for this cluster", featureField(def.Name), settings[0].Path, settings[0].Value)
}

func ownSettings(def *feature.Definition) string {
	return fmt.Sprintf("write settings under %s in a policy for this cluster", featureField(def.Name))
}

// blamingDefaultForIssuer is blamingUnnamedDefault for a problem in adding the issuer, where only such a default needs one.
func (p *planner) blamingDefaultForIssuer(trouble *problem) *problem {
	hasIssuer := p.member != nil && p.member.Issuer != ""
	if hasIssuer || p.Desired.Fleet.WorkloadIdentity != nil {
		return trouble
	}
	for _, def := range feature.All {
		if def.NeedsWorkloadIdentity && p.plansFor(def.Name) {
			return p.blamingUnnamedDefault(def, trouble)
		}
	}
	return trouble
}

// dropDefaultsAwaitingIssuer lets go of a default that has been waiting for an issuer, once a new
// membership would not get it either: it has been removed, or a policy has turned Workload Identity off.
func (p *planner) dropDefaultsAwaitingIssuer() {
	if p.member == nil || p.member.Issuer != "" {
		return
	}
	for _, def := range feature.All {
		waiting := def.NeedsWorkloadIdentity && slices.Contains(p.ledger.UnnamedDefaults, def.Name)
		if waiting && !slices.Contains(p.unnamedDefaults(), def.Name) {
			p.Record.Features[def.Name] = p.letGo(def.Name)
		}
	}
}
