// Package feature holds what differs between fleet features, as one table entry each, and the rules
// for merging and comparing their specs. It does no I/O and imports nothing of ours.
package feature

import (
	"encoding/json"
	"slices"
	"strings"
)

// Name is a feature's name in the Hub API.
type Name string

// The features that a policy can set.
const (
	ConfigManagement Name = "configmanagement"
	IdentityService  Name = "identityservice"
	PolicyController Name = "policycontroller"
	ServiceMesh      Name = "servicemesh"
)

// Definition says how one feature behaves.
type Definition struct {
	Name  Name   // also its key in a v2 spec
	V1Key string // its key in a v1 spec and in the fleet default
	// Command is its group under gcloud container fleet.
	Command string
	// Services are the APIs that it needs in the fleet's project. The first is the one to enable.
	Services              []string
	NeedsWorkloadIdentity bool
	// Version is the field that the server fills with the latest version when it is omitted.
	Version Path

	defaults     map[Path]serverDefault
	markers      []Path // maps that mean something even when empty; the last key may be *
	zeroMatters  []string
	alternatives [][2]Path
	refused      []Path
	complete     func(Spec)
	health       func(*State, json.RawMessage)
}

// serverDefault is the value in effect when a field is omitted from a spec that has something
// under one of when, and nothing under unless.
type serverDefault struct {
	value  string
	when   []Path
	unless Path
}

func (s serverDefault) applies(in Fields) bool {
	return slices.ContainsFunc(s.when, in.Under) && (s.unless == "" || !in.Under(s.unless))
}

const (
	git Path = "configSync.git"
	oci Path = "configSync.oci"
	hub Path = "policyControllerHubConfig"
)

// All lists the features in the order in which they are written.
var All = []*Definition{
	{
		Name: ConfigManagement, V1Key: "configmanagement", Command: "config-management", health: configSyncHealth, Version: "version",
		Services: []string{"anthosconfigmanagement.googleapis.com"},
		defaults: map[Path]serverDefault{
			"configSync.enabled":      {value: "true", when: []Path{git, oci}},
			"configSync.sourceFormat": {value: `"hierarchy"`, when: []Path{"configSync"}},
			git + ".syncBranch":       {value: `"master"`, when: []Path{git}},
			git + ".syncRev":          {value: `"HEAD"`, when: []Path{git}},
			git + ".syncWaitSecs":     {value: `"15"`, when: []Path{git}},
			oci + ".syncWaitSecs":     {value: `"15"`, when: []Path{oci}},
		},
		alternatives: [][2]Path{{git, oci}},
		refused:      []Path{"policyController"},
		complete: func(spec Spec) {
			_, hasGit := spec.Get(git)
			_, hasOCI := spec.Get(oci)
			if _, set := spec.Get("configSync.enabled"); !set && (hasGit || hasOCI) {
				spec.Set("configSync.enabled", true)
			}
		},
	},
	{
		Name: IdentityService, V1Key: "identityservice", Command: "identity-service", health: identityServiceHealth,
		Services: []string{"anthosidentityservice.googleapis.com"},
	},
	{
		Name: PolicyController, V1Key: "policycontroller", Command: "policycontroller", health: policyControllerHealth, Version: "version",
		Services: []string{"anthospolicycontroller.googleapis.com"},
		defaults: map[Path]serverDefault{
			hub + ".auditIntervalSeconds":                       {value: `"60"`, when: []Path{hub}},
			hub + ".constraintViolationLimit":                   {value: `"20"`, when: []Path{hub}},
			hub + ".deploymentConfigs.admission.podAffinity":    {value: `"ANTI_AFFINITY"`, when: []Path{hub}},
			hub + ".policyContent.templateLibrary.installation": {value: `"ALL"`, when: []Path{hub}},
			hub + ".monitoring":                                 {value: present, when: []Path{hub}},
			hub + ".monitoring.backends": {
				value: `["CLOUD_MONITORING","PROMETHEUS"]`, when: []Path{hub}, unless: hub + ".monitoring",
			},
		},
		markers:     []Path{hub + ".policyContent.bundles.*", hub + ".monitoring"},
		zeroMatters: []string{"auditIntervalSeconds", "constraintViolationLimit", "replicaCount"},
		complete: func(spec Spec) {
			if _, set := spec.Get(hub + ".installSpec"); !set {
				spec.Set(hub+".installSpec", "INSTALL_SPEC_ENABLED")
			}
		},
	},
	{
		Name: ServiceMesh, V1Key: "mesh", Command: "mesh", health: meshHealth, NeedsWorkloadIdentity: true,
		Services:     []string{"mesh.googleapis.com", "meshconfig.googleapis.com"},
		alternatives: [][2]Path{{"management", "configApi"}},
	},
}

// Containerd gives a cluster's containerd configuration the same merging and comparing as a feature.
var Containerd = &Definition{
	Name: "containerdConfig",
	complete: func(spec Spec) {
		// GKE refuses certificates beside enabled: false.
		if enabled, _ := spec.Get("privateRegistryAccessConfig.enabled"); enabled == false {
			spec["privateRegistryAccessConfig"] = map[string]any{"enabled": false}
		}
	},
}

// Lookup finds a feature by its name, its v1 key or its full resource name. It returns nil for others.
func Lookup(name string) *Definition {
	if at := strings.LastIndex(name, "/features/"); at >= 0 && strings.Contains(name[:at], "projects/") {
		name = name[at+len("/features/"):]
	}
	for _, d := range All {
		if name == string(d.Name) || name == d.V1Key {
			return d
		}
	}
	return nil
}

func (d *Definition) isMarker(path Path) bool {
	for _, marker := range d.markers {
		parent, wild := strings.CutSuffix(string(marker), "*")
		key, under := strings.CutPrefix(string(path), parent)
		if under && (wild && !strings.Contains(key, ".") || key == "") {
			return true
		}
	}
	return false
}

func (d *Definition) keepsZero(path Path) bool {
	return slices.Contains(d.zeroMatters, string(path[strings.LastIndexByte(string(path), '.')+1:]))
}
