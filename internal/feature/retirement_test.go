package feature

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestNotices(t *testing.T) {
	install := func(value string) Spec {
		return Spec{"policyControllerHubConfig": map[string]any{"installSpec": value}}
	}
	managed := Spec{"management": "MANAGEMENT_AUTOMATIC"}
	for _, c := range []struct {
		name        string
		feature     Name
		spec        Spec
		state, want string
	}{
		{name: "being installed", feature: PolicyController, spec: install("INSTALL_SPEC_ENABLED"), state: `{"state": "INSTALLING"}`, want: "GKE 1.39"},
		{name: "detached", feature: PolicyController, spec: install("INSTALL_SPEC_DETACHED"), state: `{"state": "DETACHED"}`, want: "2027-12-31"},
		{name: "being removed", feature: PolicyController, spec: install("INSTALL_SPEC_NOT_INSTALLED"), state: `{"state": "DECOMMISSIONING"}`, want: "GKE 1.39"},
		{name: "removed", feature: PolicyController, spec: install("INSTALL_SPEC_NOT_INSTALLED"), state: `{"state": "NOT_INSTALLED"}`},
		{name: "inside Config Management", feature: ConfigManagement, spec: Spec{"policyController": map[string]any{"enabled": true}}, state: `{}`, want: "GKE 1.39"},
		{name: "never there", feature: PolicyController, state: `{}`},
		{name: "ISTIOD", feature: ServiceMesh, spec: managed, state: `{"controlPlaneManagement": {"state": "ACTIVE", "implementation": "ISTIOD"}}`, want: "2028-03-01"},
		{name: "Traffic Director", feature: ServiceMesh, spec: managed, state: `{"controlPlaneManagement": {"state": "ACTIVE", "implementation": "TRAFFIC_DIRECTOR"}}`},
	} {
		def := Lookup(string(c.feature))
		state := def.ReadState(map[string]json.RawMessage{string(c.feature): json.RawMessage(c.state)}, c.spec)
		got := strings.Join(def.Notices(c.spec, state), " ")
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: got %q, want %q in it", c.name, got, c.want)
		}
	}
}
