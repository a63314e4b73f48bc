package feature

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func parse(t *testing.T, text string) Spec {
	t.Helper()
	var spec Spec
	if err := json.Unmarshal([]byte(text), &spec); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return spec
}

func inHub(fields string) string { return `{"policyControllerHubConfig":{` + fields + `}}` }
func inGit(fields string) string { return `{"configSync":{"git":{` + fields + `}}}` }

func TestMerge(t *testing.T) {
	for _, c := range []struct {
		name             string
		feature          Name
		base, over, want string
	}{
		{"by field", ConfigManagement, inGit(`"syncRepo":"r","policyDir":"a"`), inGit(`"policyDir":"b"`), inGit(`"syncRepo":"r","policyDir":"b"`)},
		{"over nothing", ConfigManagement, `null`, inGit(`"policyDir":"b"`), inGit(`"policyDir":"b"`)},
		{"oci replaces git", ConfigManagement, inGit(`"syncRepo":"r"`), `{"configSync":{"oci":{"syncRepo":"o"}}}`, `{"configSync":{"oci":{"syncRepo":"o"}}}`},
		{"lists whole", PolicyController, inHub(`"exemptableNamespaces":["a","b"]`), inHub(`"exemptableNamespaces":["c"]`), inHub(`"exemptableNamespaces":["c"]`)},
		{"empty map erases nothing", ConfigManagement, inGit(`"syncRepo":"r"`), inGit(``), inGit(`"syncRepo":"r"`)},
		{"key with dots", PolicyController, `{}`, inHub(`"policyContent":{"bundles":{"cis-v1.5":{}}}`), inHub(`"policyContent":{"bundles":{"cis-v1.5":{}}}`)},
	} {
		t.Run(c.name, func(t *testing.T) {
			base := parse(t, c.base)
			if diff := cmp.Diff(parse(t, c.want), Lookup(string(c.feature)).Merge(base, parse(t, c.over))); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if !cmp.Equal(base, parse(t, c.base)) {
				t.Errorf("Merge changed its base to %v", base)
			}
		})
	}
}

func TestSendable(t *testing.T) {
	for _, c := range []struct {
		feature    Name
		spec, want string
	}{
		{ConfigManagement, `{"version":"1.20.0","policyController":{"enabled":true},"hierarchyController":{}}`, `{"version":"1.20.0"}`},
		{ConfigManagement, inGit(`"syncRepo":"r"`), `{"configSync":{"enabled":true,"git":{"syncRepo":"r"}}}`},
		{ConfigManagement, `{"configSync":{"enabled":false,"git":{"syncRepo":"r"}}}`, `{"configSync":{"enabled":false,"git":{"syncRepo":"r"}}}`},
		{PolicyController, inHub(`"policyContent":{"bundles":{"b":{}},"templateLibrary":{}}`), inHub(`"installSpec":"INSTALL_SPEC_ENABLED","policyContent":{"bundles":{"b":{}}}`)},
	} {
		if diff := cmp.Diff(parse(t, c.want), Lookup(string(c.feature)).Sendable(parse(t, c.spec))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.spec, diff)
		}
	}
}
