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

// note keeps the worst finding, and the first message for it.
func (s *State) note(health Health, message string) {
	if worse := slices.Index(bestToWorst, health) - slices.Index(bestToWorst, s.Health); worse > 0 || worse == 0 && s.Message == "" {
		s.Health, s.Message = health, message
	}
}

// ReadState reads a member's entry in membershipStates, or a v2 member feature's state.
func (d *Definition) ReadState(entry map[string]json.RawMessage) State {
	var overall struct {
		Code, Description string
		UpdateTime        time.Time
	}
	// What cannot be decoded is left unset. A state with no health counts as Pending.
	_ = json.Unmarshal(entry["state"], &overall)
	s := State{UpdatedAt: overall.UpdateTime}
	if details := entry[string(d.Name)]; details != nil {
		d.health(&s, details)
	}
	s.note(map[string]Health{"OK": Healthy, "WARNING": Warning, "ERROR": Error}[overall.Code], overall.Description)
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
	s.note(map[string]Health{"CONFIG_SYNC_ERROR": Error, "CONFIG_SYNC_PENDING": Pending}[sync.State], "")
	s.note(map[string]Health{"SYNCED": Healthy, "PENDING": Pending, "ERROR": Error, "UNAUTHORIZED": Error, "UNREACHABLE": Pending}[sync.SyncState.Code], "")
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
		s.note(map[string]Health{"ERROR": Error, "WARNING": Warning}[condition.Severity], condition.Details)
	}
	for _, p := range []plane{state.ControlPlaneManagement, state.DataPlaneManagement} {
		var details []string
		for _, d := range p.Details {
			details = append(details, d.Details)
		}
		s.note(map[string]Health{
			"ACTIVE": Healthy, "DISABLED": Healthy, "PROVISIONING": Pending, "DEPROVISIONING": Pending,
			"NEEDS_ATTENTION": Warning, "DEGRADED": Warning, "FAILED_PRECONDITION": Error, "STALLED": Error,
		}[p.State], strings.Join(details, " "))
	}
}

func policyControllerHealth(s *State, text json.RawMessage) {
	type component struct{ State, Details string }
	var state struct {
		State           string
		ComponentStates map[string]component
	}
	_ = json.Unmarshal(text, &state)
	health := map[string]Health{
		"ACTIVE": Healthy, "INSTALLING": Pending, "UPDATING": Pending, "DECOMMISSIONING": Pending, "CLUSTER_ERROR": Error, "HUB_ERROR": Error,
	}
	for _, name := range slices.Sorted(maps.Keys(state.ComponentStates)) {
		s.note(health[state.ComponentStates[name].State], state.ComponentStates[name].Details)
	}
	s.note(health[state.State], "")
}

func identityServiceHealth(s *State, text json.RawMessage) {
	var state struct{ State, FailureReason string }
	_ = json.Unmarshal(text, &state)
	s.note(map[string]Health{"OK": Healthy, "ERROR": Error}[state.State], state.FailureReason)
}
