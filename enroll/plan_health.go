package enroll

import (
	"fmt"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// HealthDeadline is how long a feature may take to become healthy. The mesh can take twenty minutes.
const HealthDeadline = 30 * time.Minute

// health returns a feature's health with Google's words for it. A state from before our latest
// write says nothing about that write.
func (p *planner) health(name feature.Name) (feature.Health, string) {
	state := p.Observed.Specs[name].State
	writtenAt := p.ledger.Features[name].WrittenAt
	outdated := !writtenAt.IsZero() && !state.UpdatedAt.After(writtenAt)
	if state.Health == "" || outdated {
		return feature.Pending, ""
	}
	return state.Health, clip(feature.Redact(state.Message), longestMessage)
}

// withHealth adds a feature's health to its status, and has the tick follow the feature until it is
// healthy or overdue. After that the sweep does.
func (p *planner) withHealth(name feature.Name, status FeatureStatus) FeatureStatus {
	f, known := p.ledger.Features[name]
	if !known || len(p.Observed.Specs[name].Spec) == 0 || status.Outcome == Unmanaged {
		return status
	}
	if status.Outcome == Pending {
		status.Health = feature.Pending
		return status
	}
	status.Health, status.HealthMessage = p.health(name)
	switch {
	case status.Health == feature.Healthy:
		f.UnhealthySince = time.Time{}
	case f.UnhealthySince.IsZero():
		f.UnhealthySince = p.Now
	}
	p.ledger.Features[name] = f

	status.HealthOverdue = status.Health != feature.Healthy && p.Now.Sub(f.UnhealthySince) >= HealthDeadline
	if status.HealthOverdue && status.Health != feature.Warning {
		p.warn(fmt.Sprintf("%s has not been healthy for over %.0f minutes.", name, HealthDeadline.Minutes()))
	}
	// A write that has just landed under a place has a schedule of its own.
	if at := nextHealthLook(status.Health, f, p.Now); !at.IsZero() && !p.awaitsFirstVerdict(name) {
		p.lookAgainBy(at)
	}
	return status
}

// nextHealthLook returns when to read a feature's health again, or zero to leave that to the sweep.
// The short waits are a little under whole minutes, so that they do not miss a tick.
func nextHealthLook(health feature.Health, f featureLedger, now time.Time) time.Time {
	if health == feature.Healthy {
		// Just after a write, a healthy state may still be about the spec before it.
		if now.Sub(f.WrittenAt) < time.Minute {
			return f.WrittenAt.Add(3 * time.Minute)
		}
		return time.Time{}
	}
	unhealthyFor := now.Sub(f.UnhealthySince)
	switch {
	case unhealthyFor >= HealthDeadline:
		return time.Time{}
	case health == feature.Pending && unhealthyFor < 5*time.Minute:
		return now.Add(45 * time.Second)
	default:
		wait := max(unhealthyFor/4, 105*time.Second)
		return now.Add(min(wait, HealthDeadline-unhealthyFor))
	}
}

func isWorking(health feature.Health) bool {
	return health == feature.Healthy || health == feature.Warning
}

// healthyAndSettled reports whether a feature works, by a state that cannot be about the spec before.
func (p *planner) healthyAndSettled(name feature.Name) bool {
	health, _ := p.health(name)
	phase := p.ledger.Attempts[specKey(name)].phase(p.Now)
	nothingOnItsWay := phase == notSent || phase == failed
	justWritten := p.Now.Sub(p.featureLedger(name).WrittenAt) < stateLag
	return isWorking(health) && nothingOnItsWay && !justWritten
}

func isFailing(health feature.Health, overdue bool) bool {
	neverSettled := health == feature.Pending && overdue
	return health == feature.Error || neverSettled
}
