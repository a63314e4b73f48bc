package feature

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	policyControllerCodes = map[string]Health{
		"INSTALLING": Pending, "UPDATING": Pending, "DECOMMISSIONING": Pending,
		"CLUSTER_ERROR": Error, "HUB_ERROR": Error,
	}
	installedByPolicyControllerCode = map[string]bool{
		"ACTIVE": true, "UPDATING": true, "SUSPENDED": true, "DECOMMISSIONING": true,
		"NOT_INSTALLED": false, "INSTALLING": false,
	}
	// A component that runs gives its version as its details.
	versionDetails = regexp.MustCompile(`^\d+\.\d+\.\d+$`)
)

type componentState struct{ State, Details string }

func policyControllerHealth(s *State, r reading) {
	var state struct {
		State              string
		ComponentStates    map[string]componentState
		PolicyContentState struct {
			BundleStates                                     map[string]componentState
			TemplateLibraryState, ReferentialSyncConfigState componentState
		}
	}
	r.decode(&state)
	content := state.PolicyContentState
	parts := slices.Concat(
		inOrderOfName(state.ComponentStates),
		inOrderOfName(content.BundleStates),
		[]componentState{content.TemplateLibraryState, content.ReferentialSyncConfigState},
	)
	for _, part := range parts {
		s.note(policyControllerCodes[part.State], part.Details)
	}
	s.note(policyControllerCodes[state.State], "")
	s.noteInstalled(installedByPolicyControllerCode, state.State)
	if details := state.ComponentStates["admission"].Details; versionDetails.MatchString(details) {
		s.Version = details
	}

	wanted := wantedControllerCode(r)
	// Hub may drop the details of a member from which it has removed everything.
	shown := cmp.Or(state.State, "NOT_INSTALLED")
	switch {
	case s.Health != "":
		// Google has said what is the matter.
	case shown != wanted:
		s.note(Pending, fmt.Sprintf("It is %s, and the spec asks for %s.", shown, wanted))
	case shown == "ACTIVE":
		s.note(Healthy, "")
		s.noteControllerBehind(r, content.BundleStates)
	case state.State != "":
		s.note(Healthy, "")
	}
}

// wantedControllerCode gives the state that the spec asks for.
func wantedControllerCode(r reading) string {
	switch r.def.Position(r.spec) {
	case On:
		return "ACTIVE"
	case HandedOver:
		// SUSPENDED and DETACHED are named after the setting.
		return strings.TrimPrefix(r.spec.Text(hub+".installSpec"), "INSTALL_SPEC_")
	default:
		return "NOT_INSTALLED"
	}
}

// noteControllerBehind notes a version or a bundle that the spec asks for, and an active Policy Controller lacks.
func (s *State) noteControllerBehind(r reading, bundles map[string]componentState) {
	if version := r.spec.Text(r.def.Version); s.Version != "" && versionDetails.MatchString(version) && s.Version != version {
		s.note(Pending, fmt.Sprintf("It runs version %s, and the spec asks for %s.", s.Version, version))
	}
	for _, name := range slices.Sorted(maps.Keys(bundles)) {
		_, wanted := r.spec.Get((hub + ".policyContent.bundles").Child(name))
		if wanted && bundles[name].State == "NOT_INSTALLED" {
			s.note(Pending, fmt.Sprintf("Bundle %s is not installed yet.", name))
		}
	}
}

func inOrderOfName(parts map[string]componentState) []componentState {
	var list []componentState
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		list = append(list, parts[name])
	}
	return list
}
