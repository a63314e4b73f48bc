package feature

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// Health says whether a member's state shows what its spec asks for, be that on or off. Applied is not healthy.
type Health string

// The kinds of health, from best to worst.
const (
	Healthy Health = "Healthy"
	Warning Health = "Warning"
	Pending Health = "Pending"
	Error   Health = "Error"
)

var bestToWorst = []Health{Healthy, Warning, Pending, Error}

// WorseThan compares two kinds of health. An empty one is better than any other.
func (h Health) WorseThan(other Health) bool {
	return slices.Index(bestToWorst, h) > slices.Index(bestToWorst, other)
}

// State is a member's feature state, judged against its spec. The zero value is no state yet.
type State struct {
	Health Health
	// Message says why the feature is not healthy, in Google's words where it has any.
	Message   string
	UpdatedAt time.Time
	// EchoesSpec says that the state repeats the whole spec, and so is about that spec whatever its time.
	EchoesSpec bool
	// Installed says whether Google runs the feature on the cluster. It is nil where the state does not tell.
	Installed *bool
	// Version is the one that runs, where the state names it.
	Version string
	// Notice warns of something that works today and is going away.
	Notice string
}

// note keeps the worst finding, and the first message for it.
func (s *State) note(health Health, message string) {
	isFirstMessage := health == s.Health && s.Message == ""
	if health.WorseThan(s.Health) || isFirstMessage {
		s.Health, s.Message = health, message
	}
}

// noteInstalled looks a code up in a table that leaves out those which do not tell.
func (s *State) noteInstalled(codes map[string]bool, code string) {
	if installed, tells := codes[code]; tells {
		s.Installed = &installed
	}
}

// IsInstalled reports whether the state shows that Google runs the feature.
func (s State) IsInstalled() bool { return s.Installed != nil && *s.Installed }

// reading is what a feature's reader is given.
type reading struct {
	def *Definition
	// spec is the member's, and details is the feature's own part of its state, which may be missing.
	spec    Spec
	details json.RawMessage
}

// decode leaves unset what cannot be decoded. A state that shows too little is then Pending.
func (r reading) decode(into any) { _ = json.Unmarshal(r.details, into) }

// noteEcho compares the spec with the copy of it that a state holds. Google is only known to copy
// the given blocks faithfully, so a difference elsewhere neither holds the state back nor vouches for it.
func (s *State) noteEcho(r reading, echo Spec, blocks ...Path) {
	if echo == nil {
		return
	}
	differences := r.def.Differences(r.def.Fields(echo), r.def.Fields(r.spec))
	var behind []string
	for _, path := range differences {
		if slices.ContainsFunc(blocks, path.Within) {
			behind = append(behind, path.String())
		}
	}
	if len(behind) > 0 {
		s.note(Pending, "The cluster has not yet taken up "+strings.Join(behind, ", ")+".")
	}
	// Secrets cannot be compared, so the copy of a spec that has one may be from before it changed.
	s.EchoesSpec = len(differences) == 0 && !r.spec.HasSealedSecret()
}

// These are for a state that has nothing wrong with it, but is not what the spec asks for.
const (
	notYetInstalled = "It is not installed yet."
	stillInstalled  = "It is still installed."
)

// overallCodes gives the health that each of Hub's codes stands for. Here and in each reader's
// tables, a code that is not listed says nothing.
var overallCodes = map[string]Health{"OK": Healthy, "WARNING": Warning, "ERROR": Error}

// ReadState judges a member's entry in membershipStates, or a v2 member feature's state, against the
// member's spec. Hub's overall code is not enough, since it is OK for a feature that is not installed.
func (d *Definition) ReadState(entry map[string]json.RawMessage, spec Spec) State {
	if len(entry) == 0 {
		return State{}
	}
	var overall struct {
		Code, Description string
		UpdateTime        time.Time
	}
	_ = json.Unmarshal(entry["state"], &overall) // what cannot be decoded says nothing
	s := State{UpdatedAt: overall.UpdateTime}
	if d.health != nil {
		d.health(&s, reading{def: d, spec: spec, details: entry[string(d.Name)]})
	}
	s.note(overallCodes[overall.Code], overall.Description)
	if s.Health == Healthy {
		s.Message = ""
	} else {
		s.Message = cmp.Or(s.Message, overall.Description)
	}
	return s
}
