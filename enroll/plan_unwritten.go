package enroll

import (
	"maps"
	"slices"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/rollout"
)

// Three kinds of place are watched though we send nothing under them. This file starts those watches.

// watchUnwrittenPlaces starts to watch each feature or setting that has a place's changes without a write of its own.
func (p *planner) watchUnwrittenPlaces() {
	for _, place := range p.Selection.Gate.Places {
		_, started := p.ledger.watchUnder(place.Number)
		if started || slices.Contains(p.ledger.Report.Returned, place.Number) {
			continue
		}
		for _, def := range feature.All {
			if changes := p.unwrittenChanges(place, def); len(changes) > 0 {
				p.startWatching(p.unwrittenSpecWatch(place, def, changes))
			}
		}
		if w, due := p.witnessedSetting(place); due {
			p.startWatching(w)
		}
		// A write that was on its way at the upgrade is watched once it has been read back.
		if place.Kind == rollout.Inherited && len(p.ledger.Attempts) > 0 && !place.Expired(p.Now) {
			p.placesInUse[place.Number] = true
		}
	}
}

// startWatching keeps a new watch, and comes back for its first verdict.
func (p *planner) startWatching(w watch) {
	p.ledger.Watches = append(p.ledger.Watches, w)
	p.lookAgainBy(p.Now.Add(firstVerdictAfter))
}

// unwrittenChanges returns the changes that a feature is to be watched for under a place that we have not used.
func (p *planner) unwrittenChanges(place rollout.Place, def *feature.Definition) rollout.Changes {
	switch {
	case !p.atRest[def.Name]:
		return nil
	case place.Kind == rollout.Inherited:
		return p.broughtByFormat1(place, def)
	case place.Kind == rollout.Witness && place.Key == string(specKey(def.Name)):
		return p.witnessed(place, p.stillWants)
	case place.Progress == rollout.Given && place.Key == string(specKey(def.Name)):
		return p.broughtByRegistering(place)
	default:
		return nil
	}
}

// broughtByRegistering returns those of a place's changes that a membership which we have just created
// is meant to have. Hub may give it the fleet default before we can, and then our write carries fewer
// changes than were asked for, or is not needed. Registering did bring them about, so they can be proven.
func (p *planner) broughtByRegistering(place rollout.Place) rollout.Changes {
	if p.member == nil || !p.member.ours() || p.ledger.JoinedAt.IsZero() {
		return nil
	}
	return p.stillWantedAmong(place.Changes)
}

// broughtByFormat1 returns a feature's settings from the policy whose rollout had reached the cluster before the upgrade.
func (p *planner) broughtByFormat1(place rollout.Place, def *feature.Definition) rollout.Changes {
	owner := place.Changes[0].Policy
	if !slices.Contains(p.policiesNaming(def.Name), owner) {
		return nil
	}
	var changes rollout.Changes
	leaves := p.Desired.Features[def.Name].Leaves()
	for _, path := range slices.Sorted(maps.Keys(leaves)) {
		if field := featureField(def.Name) + "." + path; p.Desired.Sources[field] == owner {
			changes = append(changes, p.settingChange(field, leaves[path]))
		}
	}
	return place.Changes.With(p.bounded(changes, featureField(def.Name)))
}

func (p *planner) unwrittenSpecWatch(place rollout.Place, def *feature.Definition, changes rollout.Changes) watch {
	wanted := def.Fields(p.Desired.Features[def.Name])
	health, _ := p.health(def.Name)
	step := Step{Action: ApplySpec, Feature: def.Name, watch: watched{
		Values:     valuesAt(wanted, wanted.Paths()),
		Uninstalls: slices.Contains(p.Desired.Uninstalled, def.Name),
		WasFailing: place.Kind == rollout.Witness, // other writes have come since, so a fault may be theirs
		HadWarning: health == feature.Warning,
	}}
	w := p.unwrittenWatch(place, specKey(def.Name), step, changes)
	w.SentAt = p.featureLedger(def.Name).WrittenAt
	return w
}

// unwrittenWatch returns the watch for a step that is not sent, as if it had just landed.
func (p *planner) unwrittenWatch(place rollout.Place, key attemptKey, step Step, changes rollout.Changes) watch {
	w := watch{
		watched:  step.watch,
		Place:    place.Number,
		Key:      key,
		Action:   step.Action,
		Feature:  step.Feature,
		Changes:  changes,
		Progress: rollout.Written,
		Since:    p.Now,
		LandedAt: p.Now,
	}
	w.Labels = p.labelsDigest()
	return w
}
