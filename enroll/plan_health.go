package enroll

import (
	"fmt"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// HealthDeadline is how long a feature may take to become healthy. The mesh can take twenty minutes.
const HealthDeadline = 30 * time.Minute

// health returns a feature's health since our latest write, and why it is not healthy.
func (p *planner) health(name feature.Name) (feature.Health, string) {
	f := p.ledger.Features[name]
	// Format 1 did not keep the time of the read-back.
	write := landing{earliest: f.WrittenAt, readBack: laterOf(f.WrittenAt, f.ReadBackAt)}
	health, message := healthAfter(write, p.Observed.Specs[name].State, p.Now)
	return health, clip(message, longestMessage)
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
		return time.Time{}
	}
	unhealthyFor := now.Sub(f.UnhealthySince)
	switch {
	case unhealthyFor >= HealthDeadline:
		return time.Time{}
	case health == feature.Pending && unhealthyFor < unchangedAfter:
		return now.Add(45 * time.Second)
	default:
		wait := max(unhealthyFor/4, 105*time.Second)
		return now.Add(min(wait, HealthDeadline-unhealthyFor))
	}
}

// healthyAndSettled reports whether a feature works, by a state that cannot be about the spec before.
func (p *planner) healthyAndSettled(name feature.Name) bool {
	health, _ := p.health(name)
	phase := p.ledger.Attempts[specKey(name)].phase(p.Now)
	nothingOnItsWay := phase == notSent || phase == failed
	return isWorking(health) && nothingOnItsWay
}
