package enroll

import (
	"strings"
	"testing"
)

func TestParseCluster(t *testing.T) {
	want := ClusterName{"acme-prod", "us-central1-a", "web"}
	for _, text := range []string{
		"projects/acme-prod/locations/us-central1-a/clusters/web",
		"projects/acme-prod/zones/us-central1-a/clusters/web",
		"//container.googleapis.com/projects/acme-prod/zones/us-central1-a/clusters/web",
		"https://container.googleapis.com/v1/projects/acme-prod/locations/us-central1-a/clusters/web",
		"https://container.googleapis.com/v1beta1/projects/acme-prod/zones/us-central1-a/clusters/web",
		" acme-prod/us-central1-a/web\n",
		"gke_acme-prod_us-central1-a_web",
	} {
		if got, err := ParseCluster(text); err != nil || got != want {
			t.Errorf("ParseCluster(%q) = %v, %v", text, got, err)
		}
	}
	for _, text := range []string{
		"", "web", "acme/-/web", "acme/us-east1/..", "acme/us-east1/web?alt=media", "acme/us-east1/web\nx",
		"projects/acme/zones/us-east1-b/clusters/web/nodePools/default",
		"https://example.com/v1/projects/acme/locations/us-east1/clusters/web",
	} {
		if got, err := ParseCluster(text); err == nil {
			t.Errorf("ParseCluster(%q) = %v, want an error", text, got)
		}
	}
}

func TestMembershipIDsAreValidStableAndDistinct(t *testing.T) {
	cluster, other := ClusterName{"acme-prod", "us-east1", "web"}, ClusterName{"acme-lab", "us-east1", "web"}
	long := strings.Repeat("a-", 40)
	for wanted, first := range map[string]string{"": "web", "a--b": "a--b", "Acme_Prod.web": "acme-prod-web", "-é-": "web", long: long[:53]} {
		ids := membershipIDs(wanted, cluster)
		if !strings.HasPrefix(ids[0], first) || ids[0] == ids[1] || ids != membershipIDs(wanted, cluster) || ids[1] == membershipIDs(wanted, other)[1] {
			t.Errorf("membershipIDs(%q) = %q", wanted, ids)
		}
		for _, id := range ids {
			if _, err := ParseMembership("projects/p/locations/l/memberships/" + id); err != nil {
				t.Errorf("membershipIDs(%q): %v", wanted, err)
			}
		}
	}
}

func TestFleets(t *testing.T) {
	fleets, err := ParseFleets(`{"acme-fleet": ["folders/42", "projects/300"], "101": ["organizations/1"]}`)
	if err != nil {
		t.Fatal(err)
	}
	acme, second := Project{ID: "acme-fleet", Number: "100"}, Project{ID: "second", Number: "101"}
	inFolder := Project{ID: "prod", Number: "200", Ancestors: []string{"folders/7", "folders/42"}}
	elsewhere := Project{ID: "lab", Number: "400", Ancestors: []string{"folders/420", "organizations/1"}}
	for _, c := range []struct {
		fleet, project Project
		want           bool
	}{
		{acme, inFolder, true}, {acme, Project{ID: "listed", Number: "300"}, true}, {acme, elsewhere, false},
		{second, elsewhere, true}, {second, inFolder, false}, {elsewhere, elsewhere, true}, {Project{ID: "unlisted"}, inFolder, false},
	} {
		if got := fleets.allows(c.fleet, c.project); got != c.want {
			t.Errorf("%s joining %s: allowed is %v", c.project.ID, c.fleet.ID, got)
		}
	}
	for _, text := range []string{`acme-fleet`, `{"acme-fleet": "folders/42"}`, `{"acme-fleet": ["42"]}`, `{"projects/acme": []}`, `{"a": ["projects/acme-*"]}`} {
		if _, err := ParseFleets(text); err == nil || !strings.Contains(err.Error(), "ENROLLER_FLEETS") {
			t.Errorf("ParseFleets(%s): error %v", text, err)
		}
	}
}
