package googleapis

import (
	"encoding/json"
	"slices"
	"time"
)

// Author is who changed a member's spec.
type Author int

const (
	// ByHub is an inherited default, or a spec that went with its membership or feature.
	ByHub Author = iota
	ByFunction
	BySomeoneElse
)

func (r *request) author() Author {
	if r.function {
		return ByFunction
	}
	return BySomeoneElse
}

// SpecChange is one write of a member's spec, at the moment that it took effect.
type SpecChange struct {
	Time time.Time
	By   Author
	// Membership is the member's name, and UniqueID tells it from others that have had that name.
	Membership, UniqueID string
	// ClusterID is GKE's id of the member's cluster. It is empty outside GKE.
	ClusterID string
	Feature   string
	// Spec is as stored. It is nil if the spec was removed.
	Spec json.RawMessage
	// FailsAt is when the member's state turns to an error, if this spec is still there. It is zero for a healthy spec.
	FailsAt time.Time
}

func (s *Server) logChange(m *membership, feature string, spec *memberSpec, by Author) {
	if !m.exists() {
		return
	}
	change := SpecChange{Time: s.clock.Now(), By: by, Membership: m.name(), UniqueID: textAt(m.doc, "uniqueId"), Feature: feature}
	if m.cluster != nil {
		change.ClusterID = m.cluster.id
	}
	if spec != nil {
		change.Spec = encode(spec.body)
		change.FailsAt = spec.failsAt(feature)
	}
	s.changes = append(s.changes, change)
}

// failsAt is when stateOf first shows an error, or zero if it never does.
func (spec *memberSpec) failsAt(feature string) time.Time {
	switch {
	case !spec.unhealthy || featureKinds[feature].state == nil:
		return time.Time{}
	case spec.settled:
		return spec.written
	}
	return spec.written.Add(timeToSettle)
}

// SpecChanges returns every change of a member's spec so far, oldest first.
func (s *Server) SpecChanges() []SpecChange {
	s.mu.Lock()
	defer s.unlock()
	return slices.Clone(s.changes)
}

// Harmed counts the members that have ever turned to an error state under a spec that the function wrote.
func (s *Server) Harmed() int {
	type memberFeature struct{ uniqueID, feature string }
	now := s.clock.Now()
	replacedAt := map[memberFeature]time.Time{}
	harmed := map[string]bool{}
	for _, change := range slices.Backward(s.SpecChanges()) {
		key := memberFeature{uniqueID: change.UniqueID, feature: change.Feature}
		lastedUntil, replaced := replacedAt[key]
		if !replaced {
			lastedUntil = now
		}
		replacedAt[key] = change.Time
		failed := !change.FailsAt.IsZero() && !change.FailsAt.After(lastedUntil)
		if failed && change.By == ByFunction {
			harmed[change.UniqueID] = true
		}
	}
	return len(harmed)
}
