package feature

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestPosition(t *testing.T) {
	for _, row := range []struct {
		feature  Name
		spec     string
		position Position
		turnsOff bool
	}{
		{feature: ConfigManagement, spec: `{}`},
		{feature: ConfigManagement, spec: `{"configSync": {}, "version": "1.20.0"}`},
		{feature: ConfigManagement, spec: `{"configSync": {"enabled": true}}`, position: On},
		{feature: ConfigManagement, spec: `{"configSync": {"git": {"syncRepo": "a"}}}`, position: On},
		{feature: ConfigManagement, spec: `{"configSync": {"enabled": false, "oci": {"syncRepo": "a"}}}`, turnsOff: true},
		{feature: IdentityService, spec: `{"authMethods": []}`},
		{feature: IdentityService, spec: `{"authMethods": [{"name": "sso"}]}`, position: On},
		{feature: PolicyController, spec: `{}`},
		{feature: PolicyController, spec: `{"version": "1.21.0"}`, position: On},
		{feature: PolicyController, spec: `{"policyControllerHubConfig": {}}`, position: On},
		{feature: PolicyController, spec: `{"policyControllerHubConfig": {"installSpec": "INSTALL_SPEC_SUSPENDED"}}`, position: HandedOver},
		{feature: PolicyController, spec: `{"policyControllerHubConfig": {"installSpec": "INSTALL_SPEC_NOT_INSTALLED"}}`, turnsOff: true},
		{feature: ServiceMesh, spec: `{"management": "MANAGEMENT_UNSPECIFIED", "controlPlane": "AUTOMATIC"}`, position: On},
		{feature: ServiceMesh, spec: `{"management": "MANAGEMENT_NOT_INSTALLED", "controlPlane": "AUTOMATIC"}`, turnsOff: true},
	} {
		def, spec := Lookup(string(row.feature)), parse(t, row.spec)
		if position, turnsOff := def.Position(spec), def.TurnsOff(spec); position != row.position || turnsOff != row.turnsOff {
			t.Errorf("%s %s: position %d and turnsOff %t, want %d and %t", row.feature, row.spec, position, turnsOff, row.position, row.turnsOff)
		}
	}
}

func TestMeant(t *testing.T) {
	for _, row := range []struct {
		feature       Name
		wanted, meant string
	}{
		{feature: ConfigManagement, wanted: `{"configSync": {"enabled": false, "git": {"syncRepo": "a"}}}`, meant: `{"configSync": {"enabled": false}}`},
		{feature: ConfigManagement, wanted: `{"version": "", "configSync": {"preventDrift": false}}`, meant: `{"configSync": {"preventDrift": false}}`},
		{feature: ServiceMesh, wanted: `{"management": "MANAGEMENT_UNSPECIFIED", "defaultChannel": "RAPID"}`, meant: `{"defaultChannel": "RAPID"}`},
		{feature: IdentityService, wanted: `{"authMethods": []}`, meant: `{"authMethods": []}`},
	} {
		if diff := cmp.Diff(parse(t, row.meant), Lookup(string(row.feature)).Meant(parse(t, row.wanted))); diff != "" {
			t.Errorf("%s %s (-want +got):\n%s", row.feature, row.wanted, diff)
		}
	}
}

func TestOffSettings(t *testing.T) {
	for name, want := range map[Name][]Alternative{
		ConfigManagement: {{Path: "configSync.enabled", Value: false}},
		IdentityService:  nil,
		PolicyController: {{Path: "policyControllerHubConfig.installSpec", Value: "INSTALL_SPEC_NOT_INSTALLED"}},
		ServiceMesh:      {{Path: "management", Value: "MANAGEMENT_NOT_INSTALLED"}},
	} {
		if diff := cmp.Diff(want, Lookup(string(name)).OffSettings()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
