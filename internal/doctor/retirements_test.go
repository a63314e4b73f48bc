package doctor

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
)

func TestNoticeFor(t *testing.T) {
	install := func(value string) feature.Spec {
		return feature.Spec{"policyControllerHubConfig": map[string]any{"installSpec": value}}
	}
	managed := feature.Spec{"management": "MANAGEMENT_AUTOMATIC"}
	for _, c := range []struct {
		name        string
		feature     feature.Name
		spec        feature.Spec
		state, want string
	}{
		{name: "being installed", feature: feature.PolicyController, spec: install("INSTALL_SPEC_ENABLED"), state: `{"state": "INSTALLING"}`, want: "GKE 1.39"},
		{name: "detached", feature: feature.PolicyController, spec: install("INSTALL_SPEC_DETACHED"), state: `{"state": "DETACHED"}`, want: "2027-12-31"},
		{name: "being removed", feature: feature.PolicyController, spec: install("INSTALL_SPEC_NOT_INSTALLED"), state: `{"state": "DECOMMISSIONING"}`, want: "GKE 1.39"},
		{name: "removed", feature: feature.PolicyController, spec: install("INSTALL_SPEC_NOT_INSTALLED"), state: `{"state": "NOT_INSTALLED"}`},
		{name: "never there", feature: feature.PolicyController, state: `{}`},
		{name: "ISTIOD", feature: feature.ServiceMesh, spec: managed, state: `{"controlPlaneManagement": {"state": "ACTIVE", "implementation": "ISTIOD"}}`, want: "2028-03-01"},
		{name: "Traffic Director", feature: feature.ServiceMesh, spec: managed, state: `{"controlPlaneManagement": {"state": "ACTIVE", "implementation": "TRAFFIC_DIRECTOR"}}`},
	} {
		def := feature.Lookup(string(c.feature))
		state := def.ReadState(map[string]json.RawMessage{string(c.feature): json.RawMessage(c.state)}, c.spec)
		got := noticeFor(def, enroll.MemberFeature{Spec: c.spec, State: state})
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: got %q, want %q in it", c.name, got, c.want)
		}
	}
}
