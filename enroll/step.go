package enroll

import (
	"strings"

	"github.com/fleet-enroller/enroller/internal/feature"
)

// Action is a kind of write.
type Action string

// The actions.
const (
	Register         Action = "Register"
	AddIssuer        Action = "AddIssuer"
	DeleteMembership Action = "DeleteMembership"
	EnableFeature    Action = "EnableFeature"
	SyncToDefault    Action = "SyncToDefault"
	ApplySpec        Action = "ApplySpec"
	UpdateContainerd Action = "UpdateContainerd"
	Bind             Action = "Bind"
	Unbind           Action = "Unbind"
)

// Step is one write, with its reason. Only the tagged fields are recorded.
type Step struct {
	Action   Action       `json:"action"`
	Feature  feature.Name `json:"feature,omitempty"`
	Resource string       `json:"resource"`
	Summary  string       `json:"summary"`
	Changes  []Change     `json:"changes,omitempty"`
	// Operation and Error say how the write went, in a history entry.
	Operation string `json:"operation,omitempty"`
	Error     string `json:"error,omitempty"`

	Membership MembershipName    `json:"-"`
	Cluster    ClusterName       `json:"-"`
	Scope      string            `json:"-"`
	Issuer     string            `json:"-"`
	Labels     map[string]string `json:"-"`
	Spec       feature.Spec      `json:"-"`

	later    bool   // it waits for an earlier step
	replaces bool   // it writes over a live spec
	salt     string // what else makes it a different request
	write    *write // what to remember of a feature write
}

// Change is one field that a step alters. An unset value is empty.
type Change struct {
	Field  string `json:"field"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// key names the thing that the step writes. There is one attempt at a time for each.
func (s Step) key() string {
	switch s.Action {
	case SyncToDefault, ApplySpec:
		return specKey(s.Feature)
	case EnableFeature:
		return string(s.Action) + "/" + string(s.Feature)
	case DeleteMembership, Bind, Unbind:
		return string(s.Action) + "/" + s.Resource
	}
	return string(s.Action)
}

func specKey(f feature.Name) string { return "Spec/" + string(f) }

func (s Step) digest() string {
	if s.Action == UpdateContainerd {
		return s.salt // what the policy wants, whatever it is merged with
	}
	return feature.Digest(s.Action, s.Resource, s.Issuer, s.Labels, s.Spec, s.salt)
}

// Limits that keep a record and a history entry far below Firestore's 1 MiB.
const (
	mostChanges    = 40
	longestValue   = 300
	longestMessage = 2000
)

// recorded returns the step as a record holds it.
func (s Step) recorded() Step {
	out := Step{Action: s.Action, Feature: s.Feature, Resource: s.Resource, Summary: s.Summary}
	for i, c := range s.Changes {
		if i == mostChanges {
			out.Changes = append(out.Changes, Change{Field: "…", After: "more fields: see enroller plan"})
			break
		}
		out.Changes = append(out.Changes, Change{clip(c.Field, longestValue), clip(c.Before, longestValue), clip(c.After, longestValue)})
	}
	return out
}

func clip(text string, longest int) string {
	if len(text) > longest {
		text = text[:longest] + "…"
	}
	return strings.ToValidUTF8(text, "")
}

// changes lists the fields that differ in meaning between two specs.
func changes(def *feature.Definition, before, after feature.Spec) []Change {
	var out []Change
	from, to := def.Fields(before), def.Fields(after)
	differs := map[feature.Path]bool{}
	for _, path := range def.Differences(from, to) {
		differs[path] = true
	}
	all := def.Fields(before)
	for path, value := range to {
		all[path] = value
	}
	for _, path := range all.Paths() {
		if differs[path] || before == nil {
			out = append(out, Change{path.String(), before.Show(path), after.Show(path)})
		}
	}
	return out
}
