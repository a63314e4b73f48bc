package faults

import (
	"net/http"
	"strconv"
	"time"

	"github.com/fleet-enroller/enroller/internal/sandbox/googleapis"
	"github.com/fleet-enroller/enroller/internal/scenario"
)

// The steps that change what the function can read and write: settings, grants, folders, holds and fleet features.

const (
	homeFolder    = "1"
	outsideFolder = "2" // its projects may not join the fleet
	eastFolder    = "3"

	admitted     = `{"fleet": ["folders/1", "folders/3"]}`
	noneAdmitted = `{"fleet": ["projects/fleet"]}`
)

// surroundings is what now stands between the function and the clusters.
type surroundings struct {
	readOnly, shutOut, featureDisabled, invalidDraft bool
	held, unreadable                                 map[place]bool
}

// isHidden reports whether the function may be unable to see a cluster's health.
func (h *history) isHidden(at place) bool {
	allHidden := h.readOnly || h.shutOut || h.featureDisabled || h.invalidDraft
	return allHidden || h.held[at] || h.unreadable[at] || h.folders[at.project] == outsideFolder
}

func (h *history) restoreSurroundings() {
	h.setReadOnly(false)
	h.setShutOut(false)
	h.setInvalidDraft(false)
	h.enableConfigSync()
	for _, at := range h.existing {
		h.setHold(at, false)
		if h.folders[at.project] == outsideFolder {
			h.moveProject(at.project, homeFolder)
		}
	}
	h.clearFaults()
}

func (h *history) setReadOnly(on bool) {
	if h.readOnly == on {
		return
	}
	h.readOnly = on
	h.do(scenario.Step{Env: map[string]string{"ENROLLER_READ_ONLY": strconv.FormatBool(on)}})
}

// setShutOut takes every cluster's folder out of ENROLLER_FLEETS, or puts them back.
func (h *history) setShutOut(on bool) {
	if h.shutOut == on {
		return
	}
	h.shutOut = on
	fleets := admitted
	if on {
		fleets = noneAdmitted
	}
	h.do(scenario.Step{Env: map[string]string{"ENROLLER_FLEETS": fleets}})
}

// setInvalidDraft saves or deletes a policy that has never been valid, and matches every cluster.
func (h *history) setInvalidDraft(on bool) {
	if h.invalidDraft == on {
		return
	}
	h.invalidDraft = on
	draft := &scenario.Policy{ID: "draft"}
	if on {
		draft.Doc = map[string]any{"mode": "enforce", "match": map[string]any{"all": true}, "featurs": map[string]any{}}
	}
	h.do(scenario.Step{Policy: draft})
}

func (h *history) setHold(at place, on bool) {
	if h.held[at] == on {
		return
	}
	h.held[at] = on
	hold := &scenario.Document{Path: "holds/" + at.project + "_" + region + "_" + at.name}
	if on {
		hold.Doc = map[string]any{"reason": "a freeze"}
	}
	h.do(scenario.Step{Document: hold})
}

func (h *history) moveProject(project, folder string) {
	h.folders[project] = folder
	h.do(scenario.Step{Project: &googleapis.Project{ID: project, Parent: "folders/" + folder}})
}

func (h *history) refuseWrites() {
	h.do(scenario.Step{Fault: &googleapis.Fault{Match: "^(PATCH|POST|DELETE) .*gkehub", Status: http.StatusForbidden}})
}

func (h *history) refuseReadsOf(at place) {
	h.unreadable[at] = true
	h.do(scenario.Step{Fault: &googleapis.Fault{Match: "^GET .*/" + at.name + `\b`, Status: http.StatusForbidden}})
}

// refuseClusterLists spoils the next few lists. Each cluster can still be read.
func (h *history) refuseClusterLists() {
	h.do(scenario.Step{Fault: &googleapis.Fault{Match: "^GET .*/locations/-/clusters", Status: http.StatusForbidden, Times: 1 + h.IntN(4)}})
}

// spoilOperations has the next one or two of a kind fail, or do nothing.
func (h *history) spoilOperations() {
	fault := &googleapis.Fault{Match: pick(h, "PATCH ", "POST .*memberships", "DELETE "), Times: 1 + h.IntN(2), Ignore: h.oneIn(3)}
	if !fault.Ignore {
		fault.OperationCode = pick(h, 13, 14, 10)
	}
	h.do(scenario.Step{Fault: fault})
}

func (h *history) clearFaults() {
	clear(h.unreadable)
	h.do(scenario.Step{Fault: &googleapis.Fault{Clear: true}})
}

// disableConfigSync deletes the fleet's feature, and with it every member's spec.
func (h *history) disableConfigSync() {
	h.featureDisabled = true
	h.call(http.MethodDelete, hub+"projects/fleet/locations/global/features/"+configSync, nil)
	h.wait(time.Duration(*h.Timing.Feature)) // it cannot be enabled again before that
}

func (h *history) enableConfigSync() {
	if h.featureDisabled {
		h.setDefault(configSync, len(h.defaults[configSync]) > 0)
	}
}

// setDefault enables a fleet feature if need be, and gives it a new default or none.
func (h *history) setDefault(feature string, withDefault bool) {
	if feature == configSync {
		h.featureDisabled = false
	}
	step := scenario.Step{Feature: &scenario.Feature{Project: "fleet", Name: feature}, MayFail: h.started}
	if withDefault {
		value, spec := h.newDefault(feature)
		h.defaults[feature] = append(h.defaults[feature], value)
		step.Feature.FleetDefaultMemberConfig = map[string]any{v1Keys[feature]: spec}
	}
	h.do(step)
}

// newDefault returns a default as the model compares it, and as Hub takes it.
func (h *history) newDefault(feature string) (fields, map[string]any) {
	if feature == mesh {
		value := fields{"management": pick(h, "MANAGEMENT_AUTOMATIC", "MANAGEMENT_MANUAL")}
		return value, value.nested()
	}
	value := fields{dir: h.unique("default"), "configSync.git.syncRepo": repo, "configSync.git.secretType": "none"}
	spec := value.nested()
	spec["configSync"].(map[string]any)["enabled"] = true
	return value, spec
}
