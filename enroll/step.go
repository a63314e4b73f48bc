package enroll

import (
	"maps"
	"slices"
	"strings"

	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/memberspec"
	"github.com/fleet-enroller/enroller/internal/rollout"
)

// Step is one write, with its reason. Only the tagged fields are recorded.
type Step struct {
	Action   Action       `json:"action"`
	Feature  feature.Name `json:"feature,omitempty"`
	Resource string       `json:"resource"`
	// Summary says what the step does, and after a colon why.
	Summary string   `json:"summary"`
	Changes []Change `json:"changes,omitempty"`
	// Operation and Error say how the write went, in a history entry.
	Operation string `json:"operation,omitempty"`
	Error     string `json:"error,omitempty"`
	// Provenance says, in a history entry, which policies the write came from.
	Provenance []Provenance `json:"provenance,omitempty"`

	Membership MembershipName `json:"-"`
	Cluster    ClusterName    `json:"-"`
	Scope      string         `json:"-"`
	Issuer     string         `json:"-"`
	// Labels is all the labels of a membership or a binding that the step creates. For SetLabels and
	// HandOver it is only the keys that change, with an empty value for one that goes: see LabelsOver.
	Labels map[string]string `json:"-"`
	Spec   feature.Spec      `json:"-"`

	// Basis is set for SyncToDefault.
	//
	// Deprecated: plumbing for this module's shared requests. It keeps working.
	Basis Basis `json:"-"`

	// waits says that the step is only shown: something else has to happen before it can be sent.
	waits bool
	// carries holds the policies' changes that it makes. On an existing cluster it needs a place for them.
	carries rollout.Changes
	// permission says why it needs no place, or that it has one. Only planner.propose grants that.
	permission permission
	// provenance becomes Provenance when it is sent.
	provenance []Provenance
	// place is the number of its place, or of the first one whose write it reverses.
	place int64
	// watch is what to watch once it is sent under a place, or as a rollback.
	watch watched
	// replacesSpec says that it writes over a live spec.
	replacesSpec bool
	// overwrites says that it replaces or removes someone else's work.
	overwrites bool
	// membershipUID tells the membership that it writes to from an earlier one of the same name.
	membershipUID string
	// intent, if set, says what the step is for. It then stands in for the request in digest.
	intent string
	// cause digests what asks for it. The same write for the same cause is a repeat.
	cause string
	// write is what to remember of a member's spec when the step is sent.
	write *memberspec.Write
	// containerd is the fields of a containerdConfig that are ours once the step is sent.
	containerd feature.Fields
	// For SetLabels, labelsBefore is what the membership had of the keys in Labels, and ownLabels is what is ours once the step is sent.
	labelsBefore map[string]string
	ownLabels    ownLabels
}

// Basis is what a write was planned on, for whoever sends it later to check.
//
// Deprecated: plumbing for this module's shared requests. It keeps working.
type Basis struct {
	// Record is the id of the cluster's record and of its hold.
	Record string
	// Spec and Default digest the member's live spec and the fleet default.
	Spec, Default string
	// Policies digests the policies that the run loaded.
	Policies string
	// WideHolds digests the wide holds that were in force, none of which stopped the write.
	WideHolds string
}

// Change is one field that a step alters. An unset value is empty.
type Change struct {
	Field  string `json:"field"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// attemptKey names the thing that a step writes. There is one attempt at a time for each. Keys are stored.
type attemptKey string

func (s Step) key() attemptKey {
	switch actions[s.Action].key {
	case onePerMemberSpec:
		return specKey(s.Feature)
	case onePerFeature:
		return attemptKey(string(s.Action) + "/" + string(s.Feature))
	case onePerResource:
		return attemptKey(string(s.Action) + "/" + s.Resource)
	default:
		return clusterKey(s.Action)
	}
}

func specKey(name feature.Name) attemptKey { return attemptKey("Spec/" + name) }

// clusterKey is the key of an action that a cluster has only one attempt at.
func clusterKey(action Action) attemptKey { return attemptKey(action) }

// isOf reports whether this is the key of an action that has one for each resource.
func (k attemptKey) isOf(action Action) bool { return strings.HasPrefix(string(k), string(action)+"/") }

// digest is the same for two steps when the second would only repeat the first. It is stored.
func (s Step) digest() string {
	if s.intent != "" {
		return s.intent
	}
	return feature.Digest(s.Action, s.Resource, s.Issuer, s.Labels, s.Spec, s.membershipUID)
}

// changesOnlyOrigin reports whether the step leaves a spec as it is, and changes only where Hub says that it came from.
func (s Step) changesOnlyOrigin() bool { return s.write != nil && len(s.carries) == 0 }

// policyField returns the part of a policy that the step comes from.
func (s Step) policyField() feature.Path {
	field := actions[s.Action].policyField
	if field == featuresField {
		return featureField(s.Feature)
	}
	return field
}

func featureField(name feature.Name) feature.Path { return featuresField.Child(string(name)) }

// recorded returns the step as a record holds it.
func (s Step) recorded() Step {
	out := Step{Action: s.Action, Feature: s.Feature, Resource: s.Resource, Summary: s.Summary}
	for i, c := range s.Changes {
		if i == mostChanges {
			out.Changes = append(out.Changes, Change{Field: "…", After: "more fields: see enroller plan"})
		}
		if i >= mostChanges && !s.isVersion(c) {
			continue
		}
		out.Changes = append(out.Changes, Change{
			Field:  clip(c.Field, longestValue),
			Before: clip(c.Before, longestValue),
			After:  clip(c.After, longestValue),
		})
	}
	return out
}

func (s Step) isVersion(c Change) bool {
	def := feature.Lookup(string(s.Feature))
	return def != nil && c.Field == def.Version.String()
}

func recordedSteps(steps []Step) []Step {
	var out []Step
	for _, step := range steps {
		out = append(out, step.recorded())
	}
	return out
}

// brief returns enough of the step to explain its failure in a later run. It leaves out why the step
// was planned, which would read as the cause of the failure.
func (s Step) brief() Step {
	what, _, _ := strings.Cut(s.Summary, ": ")
	return Step{Action: s.Action, Feature: s.Feature, Resource: s.Resource, Summary: what}
}

// changesBetween lists the fields that differ in meaning between two specs. With no spec before, that is all of them.
func changesBetween(def *feature.Definition, before, after feature.Spec) []Change {
	all := def.Fields(before)
	afterFields := def.Fields(after)
	differing := def.Differences(all, afterFields)
	if def.UpgradesItself(after) && !def.UpgradesItself(before) {
		differing = append(differing, def.Version) // the server now chooses it
	}
	maps.Copy(all, afterFields)
	var changes []Change
	for _, path := range all.Paths() {
		if before == nil || slices.Contains(differing, path) {
			changes = append(changes, Change{Field: path.String(), Before: before.Show(path), After: after.Show(path)})
		}
	}
	return changes
}
