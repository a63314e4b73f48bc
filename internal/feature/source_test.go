package feature

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

// inSync puts fields into a configSync block.
func inSync(t *testing.T, fields string) Spec {
	t.Helper()
	return parse(t, `{"configSync": {`+fields+`}}`)
}

func TestWithOwnSourceFields(t *testing.T) {
	const tagged = `"git": {"syncRepo": "a", "syncRev": "v3"}`
	for name, row := range map[string]struct{ merged, wanted, live, donor, want string }{
		"another repository's goes":         {merged: `"git": {"syncRepo": "b", "syncRev": "v3"}`, live: tagged, donor: tagged, want: `"git": {"syncRepo": "b"}`},
		"a wanted one stays":                {merged: `"git": {"syncRepo": "b", "syncRev": "v3"}`, wanted: `"git": {"syncRev": "v3"}`, live: tagged, want: `"git": {"syncRepo": "b", "syncRev": "v3"}`},
		"the member's own stays":            {merged: tagged, live: tagged, donor: `"git": {"syncRepo": "a", "syncRev": "v4"}`, want: tagged},
		"a new repository gets its donor's": {merged: `"git": {"syncRepo": "a", "syncRev": "v9"}`, live: `"git": {"syncRepo": "b", "syncRev": "v9"}`, donor: tagged, want: tagged},
		"a donor with no address fits any":  {merged: tagged, donor: `"git": {"syncRev": "v3"}`, want: tagged},
	} {
		got := Lookup("configmanagement").WithOwnSourceFields(inSync(t, row.merged), inSync(t, row.wanted), inSync(t, row.live), inSync(t, row.donor))
		if diff := cmp.Diff(inSync(t, row.want), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestWithoutStrayFields(t *testing.T) {
	const branch, git, oci = `"git": {"syncBranch": "main"}`, `"git": {"syncRepo": "a"}`, `"oci": {"syncRepo": "b"}`
	for name, row := range map[string]struct{ wanted, live, fleetDefault, want string }{
		"a branch, where the member has an image":     {wanted: branch, live: oci},
		"a branch, where it is to get an image":       {wanted: branch, fleetDefault: oci},
		"a branch for the member's repository":        {wanted: branch, live: git, fleetDefault: oci, want: branch},
		"a branch for the fleet default's repository": {wanted: branch, live: oci, fleetDefault: git, want: branch},
		"a repository in place of an image":           {wanted: git, live: oci, want: git},
	} {
		got := Lookup("configmanagement").WithoutStrayFields(inSync(t, row.wanted), inSync(t, row.live), inSync(t, row.fleetDefault))
		if diff := cmp.Diff(inSync(t, row.want), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
