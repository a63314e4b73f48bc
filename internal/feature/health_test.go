package feature

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"
)

// stateCase is a member's spec and state, and how they read.
type stateCase struct {
	name, spec, code, details string
	health                    Health
	message                   string
}

func readStateText(t *testing.T, name Name, spec, code, details string) State {
	t.Helper()
	var decoded Spec
	if err := json.Unmarshal([]byte(spec), &decoded); err != nil {
		t.Fatal(err)
	}
	return Lookup(string(name)).ReadState(map[string]json.RawMessage{
		"state":      json.RawMessage(`{"code":"` + code + `","description":"overall","updateTime":"2026-01-05T09:00:00Z"}`),
		string(name): json.RawMessage(details),
	}, decoded)
}

func checkStates(t *testing.T, name Name, cases []stateCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			got := readStateText(t, name, c.spec, c.code, c.details)
			if got.Health != c.health || got.Message != c.message || !got.UpdatedAt.Equal(time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)) {
				t.Errorf("got %+v, want %q with message %q", got, c.health, c.message)
			}
		})
	}
}

const (
	syncsProd      = `{"configSync":{"enabled":true,"git":{"syncRepo":"r","policyDir":"prod"}},"version":"1.22.2"}`
	hasSynced      = `"configSyncState":{"state":"CONFIG_SYNC_INSTALLED","syncState":{"code":"SYNCED"}}`
	lacksSync      = `{"configSyncState":{"state":"CONFIG_SYNC_NOT_INSTALLED","syncState":{"code":"NOT_INSTALLED"}}}`
	managesMesh    = `{"management":"MANAGEMENT_AUTOMATIC"}`
	runsController = `{"version":"1.21.1","policyControllerHubConfig":{"installSpec":"INSTALL_SPEC_ENABLED","policyContent":{"bundles":{"cis-v1.5":{}}}}}`
	usesOIDC       = `{"authMethods":[{"name":"sso"}]}`
)

func syncedWith(echo string) string { return `{` + hasSynced + `,"membershipSpec":` + echo + `}` }

func TestConfigSyncsHealth(t *testing.T) {
	const (
		off           = `{"configSync":{},"version":"1.22.2"}`
		noSource      = `{"configSync":{"enabled":true}}`
		stopped       = `{"configSync":{"enabled":true,"stopSyncing":true,"git":{"syncRepo":"r"}}}`
		synced        = `{` + hasSynced + `}`
		notConfigured = `{"configSyncState":{"syncState":{"code":"NOT_CONFIGURED"}}}`
	)
	checkStates(t, ConfigManagement, []stateCase{
		{"synced", syncsProd, "OK", synced, Healthy, ""},
		{"still syncing under OK", syncsProd, "OK", `{"configSyncState":{"syncState":{"code":"PENDING"}}}`, Pending, "overall"},
		{"installing", syncsProd, "", `{"configSyncState":{"state":"CONFIG_SYNC_PENDING"}}`, Pending, "overall"},
		{"not installed under OK", syncsProd, "OK", lacksSync, Pending, notYetInstalled},
		{"no details under OK", syncsProd, "OK", ``, Pending, notYetInstalled},
		{"undecodable", syncsProd, "", `[]`, Pending, notYetInstalled},
		{"not configured with a source", syncsProd, "OK", notConfigured, Pending, "It has not synced from its source yet."},
		{"not configured with none", noSource, "OK", notConfigured, Healthy, ""},
		{"told to stop syncing", stopped, "OK", `{"configSyncState":{"state":"CONFIG_SYNC_INSTALLED"}}`, Healthy, ""},
		{"off and gone", off, "", lacksSync, Healthy, ""},
		{"off with no details", off, "OK", ``, Healthy, ""},
		{"off with no word at all", off, "", ``, "", "overall"},
		{"off and still syncing", off, "OK", synced, Pending, stillInstalled},
		{"first sync error", syncsProd, "OK", `{"configSyncState":{"syncState":{"code":"ERROR","errors":[{"errorMessage":"KNV2004"},{"errorMessage":"KNV1021"}]}}}`, Error, "KNV2004"},
		{"unauthorized", syncsProd, "OK", `{"configSyncState":{"syncState":{"code":"UNAUTHORIZED"}}}`, Error, "overall"},
		{"operator error", syncsProd, "OK", `{"operatorState":{"errors":[{"errorMessage":"no room"}]},` + hasSynced + `}`, Error, "no room"},
		{"overall warning", syncsProd, "WARNING", synced, Warning, "overall"},
		{"overall error", syncsProd, "ERROR", `{}`, Error, "overall"},
		{
			"synced from the directory before", syncsProd, "OK", syncedWith(`{"configSync":{"enabled":true,"git":{"syncRepo":"r","policyDir":"old"}}}`),
			Pending, "The cluster has not yet taken up configSync.git.policyDir.",
		},
		{
			"synced by the version before", syncsProd, "OK", syncedWith(`{"configSync":{"git":{"syncRepo":"r","policyDir":"prod"}},"version":"1.21.0"}`),
			Pending, "The cluster has not yet taken up version.",
		},
		{
			"an echo with defaults filled in and no version", syncsProd, "OK",
			syncedWith(`{"cluster":"web","configSync":{"git":{"syncRepo":"r","policyDir":"prod","syncBranch":"master"}}}`), Healthy, "",
		},
	})
}

func TestTheMeshsHealth(t *testing.T) {
	const (
		manual   = `{"management":"MANAGEMENT_MANUAL"}`
		off      = `{"management":"MANAGEMENT_NOT_INSTALLED"}`
		active   = `{"controlPlaneManagement":{"state":"ACTIVE"},"dataPlaneManagement":{"state":"DISABLED"}}`
		disabled = `{"controlPlaneManagement":{"state":"DISABLED"},"dataPlaneManagement":{"state":"DISABLED"}}`
	)
	dataPlaneWaitsFor := func(controlPlane string) string {
		return `{"controlPlaneManagement":{"state":"` + controlPlane + `"},` +
			`"dataPlaneManagement":{"state":"FAILED_PRECONDITION","details":[{"code":"MANAGED_CONTROL_PLANE_REQUIRED","details":"waits"}]}}`
	}
	checkStates(t, ServiceMesh, []stateCase{
		{"active", managesMesh, "OK", active, Healthy, ""},
		{"disabled under OK", managesMesh, "OK", disabled, Pending, notYetInstalled},
		{"empty under OK", managesMesh, "OK", `{"controlPlaneManagement":{}}`, Pending, notYetInstalled},
		{"an unknown state", managesMesh, "OK", `{"controlPlaneManagement":{"state":"SOMETHING_NEW"}}`, Pending, notYetInstalled},
		{"the data plane waits", managesMesh, "", dataPlaneWaitsFor("PROVISIONING"), Pending, "waits"},
		{"it waits for a control plane that stalled", managesMesh, "", dataPlaneWaitsFor("STALLED"), Error, "overall"},
		{"it waits for one that nobody asked for", manual, "OK", dataPlaneWaitsFor("DISABLED"), Healthy, ""},
		{"it fails by itself", managesMesh, "OK", `{"controlPlaneManagement":{"state":"ACTIVE"},"dataPlaneManagement":{"state":"FAILED_PRECONDITION"}}`, Error, "overall"},
		{"data plane behind", managesMesh, "OK", `{"controlPlaneManagement":{"state":"ACTIVE"},"dataPlaneManagement":{"state":"PROVISIONING","details":[{"details":"soon"}]}}`, Pending, "soon"},
		{"degraded", managesMesh, "OK", `{"controlPlaneManagement":{"state":"DEGRADED","details":[{"details":"One."},{"details":"Two."}]}}`, Warning, "One. Two."},
		{"worst wins", managesMesh, "OK", `{"conditions":[{"severity":"WARNING","details":"old"}],"controlPlaneManagement":{"state":"STALLED","details":[{"details":"stuck"}]}}`, Error, "stuck"},
		{"error condition", managesMesh, "OK", `{"conditions":[{"severity":"ERROR","details":"denied"}],"controlPlaneManagement":{"state":"ACTIVE"}}`, Error, "denied"},
		{"info condition", managesMesh, "OK", `{"conditions":[{"severity":"INFO","details":"note"}],"controlPlaneManagement":{"state":"ACTIVE"}}`, Healthy, ""},
		{"manual and disabled", manual, "OK", disabled, Healthy, ""},
		{"manual and active", manual, "OK", active, Healthy, ""},
		{"off and disabled", off, "", disabled, Healthy, ""},
		{"off and active", off, "OK", active, Pending, stillInstalled},
	})
}

func TestPolicyControllersHealth(t *testing.T) {
	asks := func(installSpec string) string {
		return `{"policyControllerHubConfig":{"installSpec":"INSTALL_SPEC_` + installSpec + `"}}`
	}
	withBundle := func(name, state string) string {
		return fmt.Sprintf(`{"state":"ACTIVE","policyContentState":{"bundleStates":{%q:{"state":%q,"details":"bundle"}}}}`, name, state)
	}
	checkStates(t, PolicyController, []stateCase{
		{"active", runsController, "OK", `{"state":"ACTIVE"}`, Healthy, ""},
		{"updating", runsController, "OK", `{"state":"UPDATING"}`, Pending, "overall"},
		{"not installed under OK", runsController, "OK", `{"state":"NOT_INSTALLED"}`, Pending, "It is NOT_INSTALLED, and the spec asks for ACTIVE."},
		{"an unknown state", runsController, "OK", `{"state":"NEW"}`, Pending, "It is NEW, and the spec asks for ACTIVE."},
		{"component error", runsController, "OK", `{"state":"ACTIVE","componentStates":{"admission":{"state":"ACTIVE"},"audit":{"state":"CLUSTER_ERROR","details":"crashing"}}}`, Error, "crashing"},
		{"the version before", runsController, "OK", `{"state":"ACTIVE","componentStates":{"admission":{"details":"1.20.0"}}}`, Pending, "It runs version 1.20.0, and the spec asks for 1.21.1."},
		{"a bundle in error", runsController, "OK", withBundle("cis-v1.5", "CLUSTER_ERROR"), Error, "bundle"},
		{"a bundle that is missing", runsController, "OK", withBundle("cis-v1.5", "NOT_INSTALLED"), Pending, "Bundle cis-v1.5 is not installed yet."},
		{"a bundle that nobody asked for", runsController, "OK", withBundle("psp", "NOT_INSTALLED"), Healthy, ""},
		{"off and gone", asks("NOT_INSTALLED"), "", `{"state":"NOT_INSTALLED"}`, Healthy, ""},
		{"off with no details", asks("NOT_INSTALLED"), "OK", ``, Healthy, ""},
		{"off and active", asks("NOT_INSTALLED"), "OK", `{"state":"ACTIVE"}`, Pending, "It is ACTIVE, and the spec asks for NOT_INSTALLED."},
		{"suspended as asked", asks("SUSPENDED"), "OK", `{"state":"SUSPENDED"}`, Healthy, ""},
		{"detached as asked", asks("DETACHED"), "OK", `{"state":"DETACHED"}`, Healthy, ""},
		{"still suspended", asks("ENABLED"), "OK", `{"state":"SUSPENDED"}`, Pending, "It is SUSPENDED, and the spec asks for ACTIVE."},
	})
}

func TestIdentityServicesHealth(t *testing.T) {
	checkStates(t, IdentityService, []stateCase{
		{"deployed", usesOIDC, "OK", `{"state":"OK","memberConfig":` + usesOIDC + `}`, Healthy, ""},
		{"not deployed under OK", usesOIDC, "OK", `{}`, Pending, "overall"},
		{"the methods before", usesOIDC, "OK", `{"state":"OK","memberConfig":{"authMethods":[{"name":"old"}]}}`, Pending, "The cluster has not yet taken up authMethods."},
		{"failure with the methods before", usesOIDC, "OK", `{"state":"ERROR","failureReason":"bad issuer","memberConfig":{}}`, Error, "bad issuer"},
	})
}

func TestWhatElseAStateTells(t *testing.T) {
	const sealed = `{"authMethods":[{"name":"sso","oidcConfig":{"encryptedClientSecret":"eA=="}}]}`
	for _, c := range []struct {
		name          string
		feature       Name
		spec, details string
		want          string
	}{
		{"a whole echo", ConfigManagement, syncsProd, syncedWith(syncsProd), "installed 1.22.2 echoes"},
		{"an echo without the version", ConfigManagement, syncsProd, syncedWith(`{"configSync":{"git":{"syncRepo":"r","policyDir":"prod"}}}`), "installed"},
		{"no echo", ConfigManagement, syncsProd, `{"operatorState":{"version":"1.21.0"},` + hasSynced + `}`, "installed 1.21.0"},
		{"not installed", ConfigManagement, syncsProd, lacksSync, "absent"},
		{"installing or terminating", ConfigManagement, syncsProd, `{"configSyncState":{"state":"CONFIG_SYNC_PENDING"}}`, "unknown"},
		{"an echo", IdentityService, usesOIDC, `{"state":"OK","installedVersion":"v7","memberConfig":` + usesOIDC + `}`, "installed v7 echoes"},
		{"an echo with a secret", IdentityService, sealed, `{"state":"OK","memberConfig":` + sealed + `}`, "installed"},
		{"a version", PolicyController, runsController, `{"state":"ACTIVE","componentStates":{"admission":{"details":"1.21.1"}}}`, "installed 1.21.1"},
		{"details that are no version", PolicyController, runsController, `{"state":"CLUSTER_ERROR","componentStates":{"admission":{"details":"crashing"}}}`, "unknown"},
		{"istiod", ServiceMesh, managesMesh, `{"controlPlaneManagement":{"state":"ACTIVE","implementation":"ISTIOD"}}`, "installed notice"},
		{"Traffic Director", ServiceMesh, managesMesh, `{"controlPlaneManagement":{"state":"ACTIVE","implementation":"TRAFFIC_DIRECTOR"}}`, "installed"},
	} {
		state := readStateText(t, c.feature, c.spec, "OK", c.details)
		got := "unknown"
		if state.Installed != nil {
			got = map[bool]string{true: "installed", false: "absent"}[*state.Installed]
		}
		if state.Version != "" {
			got += " " + state.Version
		}
		if state.EchoesSpec {
			got += " echoes"
		}
		if state.Notice != "" {
			got += " notice"
		}
		if got != c.want {
			t.Errorf("%s, %s: got %q, want %q", c.feature, c.name, got, c.want)
		}
	}
}

func TestNoEntryIsNoState(t *testing.T) {
	if got := Lookup("servicemesh").ReadState(nil, Spec{"management": "MANAGEMENT_AUTOMATIC"}); got != (State{}) {
		t.Errorf("got %+v", got)
	}
}
