package enroll

import (
	"slices"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/memberspec"
	"github.com/fleet-enroller/enroller/internal/rollout"
)

// judgeWatches takes in what this round's reads show about the writes that rollouts are watching.
// It comes before any planning, so that a write which someone has undone is not simply made again.
func (p *planner) judgeWatches() {
	gate := p.Selection.Gate
	if gate == nil || p.gone() {
		return
	}
	var kept []watch
	for _, w := range p.ledger.Watches {
		if !w.active(gate, p.Now) {
			kept = append(kept, w)
			continue
		}
		if w.Leaves && !p.leaving() {
			// The cluster is to stay after all, so what comes back undoes nothing.
			w = w.superseded()
			w.Replaced = true
			kept = append(kept, w)
			continue
		}
		soak := gate.Soak(w.Place, w.Changes)
		unfinishedDeparture := w.Leaves && w.open() && !p.hasLeft()
		w = w.judged(p.evidenceFor(w), soak, p.Now)
		if unfinishedDeparture {
			w = w.awaitingDeparture(soak, p.Now)
		}
		if p.couldNotWrite(w) {
			p.ledger.giveBack(w.Place, gate)
			continue
		}
		// There is nothing to judge before the write's operation has ended, and that is polled.
		awaitsOperation := !w.landed() && p.ledger.Attempts[w.Key].phase(p.Now) == running
		if at := w.nextLook(p.Now); w.active(gate, p.Now) && !at.IsZero() && !awaitsOperation {
			p.lookAgainBy(at)
		}
		kept = append(kept, w)
	}
	p.ledger.Watches = kept
}

// couldNotWrite reports whether a write has certainly not happened, and will not soon. Its place then goes to another cluster.
func (p *planner) couldNotWrite(w watch) bool {
	place, listed := p.Selection.Gate.Place(w.Place)
	if !listed || !p.ledger.wasNeverMade(w) {
		return false
	}
	isBlocked := p.ledger.Attempts[w.Key].Problem.State == Blocked
	return isBlocked || !p.managed() || place.Expired(p.Now) || place.Suspended
}

// wasNeverMade reports whether a watched write has certainly not happened.
func (l ledger) wasNeverMade(w watch) bool {
	return w.Progress == rollout.Written && !w.landed() && w.Rewrites == 0 && l.Attempts[w.Key].neverArrived()
}

// evidenceFor gathers what has been read of the thing that a write was to.
func (p *planner) evidenceFor(w watch) evidence {
	e := evidence{attempt: p.ledger.Attempts[w.Key]}
	if w.Leaves {
		if departure, decided := p.departureEvidence(w, e); decided {
			return departure
		}
	}
	member := p.usableMembership()
	enrolling := p.enrolling()
	switch w.Action {
	case Register:
		// A membership that is still being created shows nothing yet.
		e.known = enrolling && (member != nil || p.membership() == nil)
		e.inPlace = member != nil
	case AddIssuer:
		e.known = enrolling && member != nil
		e.inPlace = e.known && member.Issuer != ""
	case EnableFeature:
		e.known = p.Observed.Features != nil
		_, e.inPlace = p.Observed.Features[w.Feature]
	case Bind, Unbind:
		e.known = enrolling && member != nil
		e.inPlace = e.known && p.hasWatchedBinding(w, member.Name) == (w.Action == Bind)
	case HandOver:
		e.known = enrolling && member != nil
		e.inPlace = e.known && member.Labels[OwnerLabel] == ""
	case SetLabels:
		return p.labelEvidence(w, e)
	case UpdateContainerd:
		e.known = p.Observed.Cluster != nil
		e.inPlace = e.known && hasValues(feature.Containerd, p.Observed.Cluster.Containerd, w.Values)
	default:
		return p.specEvidence(w, e)
	}
	return e
}

// hasWatchedBinding reports whether the member is bound to the scope that a write was about. A witness of
// a removal knows that scope only by its key, which holds the name that we give a binding to it.
func (p *planner) hasWatchedBinding(w watch, member MembershipName) bool {
	return slices.ContainsFunc(p.Observed.Bindings, func(b Binding) bool {
		removal := Step{Action: Unbind, Resource: bindingName(member, b.Scope)}
		return b.Scope == w.Scope || removal.key() == w.Key
	})
}

func (p *planner) specEvidence(w watch, e evidence) evidence {
	def := feature.Lookup(string(w.Feature))
	live, known := p.Observed.watchedSpecs[w.Feature]
	if def == nil || !known {
		return e
	}
	e.known = true
	if w.Uninstalls {
		return p.removalEvidence(def, live, e)
	}
	if w.Action == RemoveSpec {
		e.inPlace = len(live.Spec) == 0
		return e
	}
	e.state = &live.State
	e.inPlace = len(live.Spec) > 0 && hasValues(def, live.Spec, w.Values)
	if !e.inPlace {
		class := memberspec.Classify(memberspec.Member{
			Feature:           def,
			Default:           p.Observed.Features[def.Name].Default,
			Live:              live.Spec,
			Origin:            live.Origin,
			Memory:            p.ledger.Features[def.Name].Memory,
			MayGetLateDefault: !p.ledger.JoinedAt.IsZero(),
		}).Class
		e.wentBack = class == memberspec.Ours || class == memberspec.Inherits
		e.lateDefault = class == memberspec.Inherits && !p.ledger.JoinedAt.IsZero()
	}
	return e
}

// hasValues reports whether a spec has each of the values. An empty one stands for a field that is unset.
func hasValues(def *feature.Definition, spec feature.Spec, values feature.Fields) bool {
	live := def.Fields(spec)
	for path, value := range values {
		if !def.Holds(live, path, value) {
			return false
		}
	}
	return true
}

// valuesAt returns some of the fields, up to a limit that keeps the record small.
func valuesAt(fields feature.Fields, paths []feature.Path) feature.Fields {
	values := feature.Fields{}
	for _, path := range paths[:min(len(paths), mostChanges)] {
		values[path] = fields[path]
	}
	return values
}

// watchedSpec says what to watch of a spec's write.
func (p *planner) watchedSpec(spec memberspec.Classified, decision memberspec.Decision) watched {
	name := spec.Feature.Name
	health, _ := p.health(name)
	unhealthySince := p.featureLedger(name).UnhealthySince
	overdue := !unhealthySince.IsZero() && p.Now.Sub(unhealthySince) >= HealthDeadline
	w := watched{
		Values:     valuesAt(decision.Write.Spec, spec.ChangedBy(*decision.Write)),
		WasFailing: spec.Class != memberspec.Absent && isFailing(health, overdue),
		HadWarning: health == feature.Warning,
		OverTheirs: spec.Class == memberspec.Theirs,
		Earlier:    p.earlierSpec(spec),
	}
	// A spec that was lost after it had been healthy is not added by writing it again.
	neverHadOne := spec.Class == memberspec.Absent && len(p.featureLedger(name).Good) == 0
	addsSettings := neverHadOne || spec.Class == memberspec.Inherits
	if addsSettings && p.names(name) {
		w.Adds = &addedSpec{Policies: p.policiesNaming(name), At: p.Now, OverDefault: spec.Class == memberspec.Inherits}
	}
	return w
}

// awaitsFirstVerdict reports whether a feature has only just been written under a place.
func (p *planner) awaitsFirstVerdict(name feature.Name) bool {
	return slices.ContainsFunc(p.ledger.Watches, func(w watch) bool {
		justLanded := w.landed() && p.Now.Sub(w.LandedAt) < firstVerdictAfter
		return w.Key == specKey(name) && w.Progress == rollout.Written && justLanded
	})
}
