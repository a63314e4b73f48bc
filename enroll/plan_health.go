package enroll

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// HealthDeadline is how long a feature may take to become healthy. The mesh can take twenty minutes.
const HealthDeadline = 30 * time.Minute

// look makes sure that the cluster is looked at again by the given time.
func (p *planner) look(at time.Time) {
	if p.lookAt.IsZero() || at.Before(p.lookAt) {
		p.lookAt = at
	}
}

// health reads a feature's state. One from before our latest write says nothing about that write.
func (p *planner) health(name feature.Name) (feature.Health, string) {
	state := p.Observed.Specs[name].State
	if mem := p.mem.Features[name]; state.Health == "" || mem != nil && !mem.WrittenAt.IsZero() && !state.UpdatedAt.After(mem.WrittenAt) {
		return feature.Pending, ""
	}
	return state.Health, clip(feature.Redact(state.Message), longestMessage)
}

// addHealth follows a feature from the tick until it is healthy or overdue. After that the sweep does.
func (p *planner) addHealth(name feature.Name, status *FeatureStatus) {
	mem := p.mem.Features[name]
	if mem == nil || len(p.Observed.Specs[name].Spec) == 0 || status.Outcome == Unmanaged {
		return
	}
	if status.Outcome == Pending {
		status.Health = feature.Pending
		return
	}
	status.Health, status.HealthMessage = p.health(name)
	if status.Health == feature.Healthy {
		// Just after a write, a healthy state may still be about the spec before it.
		if mem.UnwellSince = (time.Time{}); p.Now.Sub(mem.WrittenAt) < time.Minute {
			p.look(mem.WrittenAt.Add(3 * time.Minute))
		}
		return
	}
	if mem.UnwellSince.IsZero() {
		mem.UnwellSince = p.Now
	}
	switch unwell := p.Now.Sub(mem.UnwellSince); {
	case unwell >= HealthDeadline:
		status.HealthOverdue = true
		if status.Health != feature.Warning {
			p.Record.Warnings = append(p.Record.Warnings, fmt.Sprintf("%s has not been healthy for over %.0f minutes.", name, HealthDeadline.Minutes()))
		}
	case status.Health == feature.Pending && unwell < 5*time.Minute:
		p.look(p.Now.Add(45 * time.Second))
	default:
		p.look(p.Now.Add(min(max(unwell/4, 105*time.Second), HealthDeadline-unwell)))
	}
}

// featureOrder puts each feature after those that it waits for. The policies have no cycle.
func (in *Input) featureOrder() []*feature.Definition {
	var order []*feature.Definition
	var add func(*feature.Definition)
	seen := map[feature.Name]bool{}
	add = func(def *feature.Definition) {
		if !seen[def.Name] {
			seen[def.Name] = true
			for _, earlier := range in.Desired.After[def.Name] {
				add(feature.Lookup(string(earlier)))
			}
			order = append(order, def)
		}
	}
	for _, def := range feature.All {
		add(def)
	}
	return order
}

// awaited reports whether any feature waits for this one.
func (in *Input) awaited(name feature.Name) bool {
	for _, earlier := range in.Desired.After {
		if slices.Contains(earlier, name) {
			return true
		}
	}
	return false
}

// turn says why a feature may not be written yet.
func (p *planner) turn(name feature.Name, member *Membership) *problem {
	for _, earlier := range p.Desired.After[name] {
		health, _ := p.health(earlier)
		_, named := p.Desired.Features[earlier]
		if named || slices.Contains(p.unnamed(member), earlier) {
			health = cmp.Or(p.Record.Features[earlier].Health, feature.Pending)
		} else if member != nil && len(p.Observed.Specs[earlier].Spec) == 0 {
			return waiting(FeatureOrder, "%s waits for %s, which the cluster does not have.", name, earlier).
				fix("Add %s to the policy's features, or take it out of after.", earlier)
		}
		if health != feature.Healthy && health != feature.Warning {
			return waiting(FeatureOrder, "%s waits until %s is healthy.", name, earlier)
		}
	}
	return nil
}

func (p *planner) warnOfOrder(name feature.Name) {
	if earlier := p.Desired.After[name]; len(earlier) > 0 && len(p.Observed.Features[name].Default) > 0 {
		p.Record.Warnings = append(p.Record.Warnings, fmt.Sprintf(
			"Fleet %s has a default for %s, which Google can apply before %s is healthy. Remove the default to keep the order.", p.Observed.Fleet.ID, name, list(earlier)))
	}
}
