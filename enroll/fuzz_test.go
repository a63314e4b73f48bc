package enroll

import (
	"strings"
	"testing"
)

func FuzzParseTarget(f *testing.F) {
	for _, seed := range []string{
		"acme/us-central1-a/web", " gke_acme_us-east1_web\n", "example.com:acme/us-east1/web", "a/../c", "",
		"https://container.googleapis.com/v1/projects/200/zones/us-east1-b/clusters/web",
		"//gkehub.googleapis.com/projects/100/locations/global/memberships/edge",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		target, err := ParseTarget(text)
		if err != nil {
			if target != (Target{}) || len(err.Error()) > 4096 {
				t.Fatalf("refused, with the target %v and an error of %d bytes", target, len(err.Error()))
			}
			return
		}
		if again, err := ParseTarget(target.String()); err != nil || again != target {
			t.Fatalf("%v came back as %v, %v", target, again, err)
		}
		if id := target.RecordID(); strings.ContainsAny(id, "/?#% \n") || len(id) > 1500 || !IsProject(target.Project()) {
			t.Fatalf("%q is not safe in a path", id)
		}
	})
}

func FuzzMembershipIDs(f *testing.F) {
	for _, seed := range []string{"", "web", "My_Cluster ", "---", "é", strings.Repeat("a-", 40)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, wanted string) {
		ids := membershipIDs(wanted, ClusterName{"acme", "us-east1", "web"})
		for _, id := range ids {
			if name, err := ParseMembership("projects/p/locations/l/memberships/" + id); err != nil || name.ID != id || ids[0] == ids[1] {
				t.Fatalf("want two different valid ids, got %q", ids)
			}
		}
	})
}
