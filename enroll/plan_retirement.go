package enroll

import (
	"slices"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/policy"
)

// This file is about a feature that Google is retiring. It is never given to a cluster that cannot
// run it, and a cluster that has it is warned.

// unsupportedStep refuses a write that would leave the cluster with such a feature. Every step passes through here.
func (in *Input) unsupportedStep(step Step) *problem {
	if step.Action != ApplySpec && step.Action != SyncToDefault {
		return nil
	}
	return in.unsupportedSpec(feature.Lookup(string(step.Feature)), step.Spec)
}

// unsupportedFirstSpec refuses a member's first spec before any step for it is planned, so that the
// fleet's feature is not enabled for a cluster that cannot use it.
func (in *Input) unsupportedFirstSpec(def *feature.Definition) *problem {
	wanted := in.Desired.Features[def.Name]
	if len(wanted) == 0 || len(in.Observed.Specs[def.Name].Spec) > 0 {
		return nil
	}
	return in.unsupportedSpec(def, def.Sendable(def.Merge(in.Observed.Features[def.Name].Default, wanted)))
}

func (in *Input) unsupportedSpec(def *feature.Definition, spec feature.Spec) *problem {
	c := in.Observed.Cluster
	if c == nil {
		return nil // only GKE has a version that rules a feature out
	}
	for _, installed := range def.Installs(spec) {
		retirement, isRetiring := installed.Feature.Retirement()
		if !isRetiring || isKnownToBeBelow(c.MasterVersion, retirement.FirstGKEWithout) {
			continue
		}
		trouble := newProblem(FeatureUnsupported, "The cluster runs GKE %q, and %s needs a version below %s.", c.MasterVersion, installed.Feature.Title, retirement.FirstGKEWithout)
		switch {
		case installed.Through != "":
			return trouble.withFix("Remove %s from the default for %s in fleet %s.", installed.Through, def.Name, in.Observed.Fleet.ID)
		case in.names(def.Name):
			return trouble.withFix("Take %s out of policy %s, or %s, with a higher priority.", featureField(def.Name), list(in.policiesNaming(def.Name)), turningOff(def))
		default:
			return trouble // the only way out is to stop following the default
		}
	}
	return nil
}

// isKnownToBeBelow is false for a version that cannot be read.
func isKnownToBeBelow(version, limit string) bool {
	actual, actualErr := policy.ParseVersion(version)
	first, firstErr := policy.ParseVersion(limit)
	return actualErr == nil && firstErr == nil && !actual.AtLeast(first)
}

// warnOfRetirements warns of all that Google is ending and the member has, whoever installed it.
func (p *planner) warnOfRetirements() {
	var notices []string
	if p.Observed.listedSpecs == nil {
		notices = slices.Clone(p.ledger.Notices) // nothing that was read says otherwise
	}
	for _, def := range feature.All {
		live := p.liveFeature(def.Name)
		if len(live.Spec) == 0 {
			live = p.Observed.listedSpecs[def.Name]
		}
		// Only v1 is known to show the state of a member that has no spec, and a run must make the same record as a scan.
		if len(live.Spec) > 0 {
			notices = append(notices, def.Notices(live.Spec, live.State)...)
		}
	}
	slices.Sort(notices)
	p.ledger.Notices = slices.Compact(notices)
	for _, notice := range p.ledger.Notices {
		p.warn(notice)
	}
}
