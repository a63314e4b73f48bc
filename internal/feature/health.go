package feature

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"
)

// Health says whether a feature works on a member. Applied is not healthy.
type Health string

// The kinds of health, from best to worst.
const (
	Healthy Health = "Healthy"
	Warning Health = "Warning"
	Pending Health = "Pending"
	Error   Health = "Error"
)

var bestToWorst = []Health{Healthy, Warning, Pending, Error}

// State is a member's feature state, which is the same in v1 and v2. The zero value is no state yet.
type State struct {
	Health Health
	// Message is Google's own, for a feature that is not healthy.
	Message   string
	UpdatedAt time.Time
}

// note keeps the worst finding, and the first message for it. An empty health is better than any other.
func (s *State) note(health Health, message string) {
	isWorse := slices.Index(bestToWorst, health) > slices.Index(bestToWorst, s.Health)
	isFirstMessage := health == s.Health && s.Message == ""
	if isWorse || isFirstMessage {
		s.Health, s.Message = health, message
	}
}

// These give the health that each of Google's codes stands for. A code that is not listed says nothing.
var (
	overallCodes    = map[string]Health{"OK": Healthy, "WARNING": Warning, "ERROR": Error}
	configSyncCodes = map[string]Health{"CONFIG_SYNC_ERROR": Error, "CONFIG_SYNC_PENDING": Pending}
	syncCodes       = map[string]Health{
		"SYNCED":  Healthy,
		"PENDING": Pending, "UNREACHABLE": Pending,
		"ERROR": Error, "UNAUTHORIZED": Error,
	}
	meshSeverities = map[string]Health{"ERROR": Error, "WARNING": Warning}
	meshPlaneCodes = map[string]Health{
		"ACTIVE": Healthy, "DISABLED": Healthy,
		"NEEDS_ATTENTION": Warning, "DEGRADED": Warning,
		"PROVISIONING": Pending, "DEPROVISIONING": Pending,
		"FAILED_PRECONDITION": Error, "STALLED": Error,
	}
	policyControllerCodes = map[string]Health{
		"ACTIVE":     Healthy,
		"INSTALLING": Pending, "UPDATING": Pending, "DECOMMISSIONING": Pending,
		"CLUSTER_ERROR": Error, "HUB_ERROR": Error,
	}
	identityServiceCodes = map[string]Health{"OK": Healthy, "ERROR": Error}
)

// ReadState reads a member's entry in membershipStates, or a v2 member feature's state.
func (d *Definition) ReadState(entry map[string]json.RawMessage) State {
	var overall struct {
		Code, Description string
		UpdateTime        time.Time
	}
	// What cannot be decoded is left unset. A state with no health counts as Pending.
	_ = json.Unmarshal(entry["state"], &overall)
	s := State{UpdatedAt: overall.UpdateTime}
	if details := entry[string(d.Name)]; details != nil && d.health != nil {
		d.health(&s, details)
	}
	s.note(overallCodes[overall.Code], overall.Description)
	if s.Health == Healthy {
		s.Message = ""
	} else if s.Message == "" {
		s.Message = overall.Description
	}
	return s
}

type stateError struct{ ErrorMessage string }

func configSyncHealth(s *State, text json.RawMessage) {
	var state struct {
		OperatorState   struct{ Errors []stateError }
		ConfigSyncState struct {
			State     string
			Errors    []stateError
			SyncState struct {
				Code   string
				Errors []stateError
			}
		}
	}
	_ = json.Unmarshal(text, &state)
	sync := state.ConfigSyncState
	for _, e := range slices.Concat(sync.SyncState.Errors, sync.Errors, state.OperatorState.Errors) {
		s.note(Error, e.ErrorMessage)
	}
	s.note(configSyncCodes[sync.State], "")
	s.note(syncCodes[sync.SyncState.Code], "")
}

func meshHealth(s *State, text json.RawMessage) {
	type plane struct {
		State   string
		Details []struct{ Details string }
	}
	var state struct {
		ControlPlaneManagement, DataPlaneManagement plane
		Conditions                                  []struct{ Severity, Details string }
	}
	_ = json.Unmarshal(text, &state)
	for _, condition := range state.Conditions {
		s.note(meshSeverities[condition.Severity], condition.Details)
	}
	for _, p := range []plane{state.ControlPlaneManagement, state.DataPlaneManagement} {
		var details []string
		for _, d := range p.Details {
			details = append(details, d.Details)
		}
		s.note(meshPlaneCodes[p.State], strings.Join(details, " "))
	}
}

func policyControllerHealth(s *State, text json.RawMessage) {
	type component struct{ State, Details string }
	var state struct {
		State           string
		ComponentStates map[string]component
	}
	_ = json.Unmarshal(text, &state)
	for _, name := range slices.Sorted(maps.Keys(state.ComponentStates)) {
		c := state.ComponentStates[name]
		s.note(policyControllerCodes[c.State], c.Details)
	}
	s.note(policyControllerCodes[state.State], "")
}

func identityServiceHealth(s *State, text json.RawMessage) {
	var state struct{ State, FailureReason string }
	_ = json.Unmarshal(text, &state)
	s.note(identityServiceCodes[state.State], state.FailureReason)
}
