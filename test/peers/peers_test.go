package peers

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const meshOnly = "{servicemesh: " + automatic + "}"

func TestWeAdoptWhatGcloudRegisteredThroughHub(t *testing.T) {
	t.Parallel()
	theirs := newRig(t, "never", noDefault, meshOnly)
	theirs.register()
	theirs.gcloud("container fleet mesh update --management automatic --memberships web" + inFleet)
	if writes := theirs.enroll("Adopted", map[string]string{"servicemesh": "AlreadySet"}); len(writes) > 0 {
		t.Errorf("we wrote %s", writes)
	}

	ours := newRig(t, "never", noDefault, meshOnly).enroll("Created", map[string]string{"servicemesh": "Applied"})
	if diff := cmp.Diff(meanings(t, theirs.writes), meanings(t, ours)); diff != "" || len(ours) != 2 {
		t.Errorf("registering and writing mesh differ (-gcloud +ours):\n%s", diff)
	}
}

func TestWeAdoptWhatGcloudRegisteredThroughGKE(t *testing.T) {
	t.Parallel()
	r := newRig(t, "never", noDefault, meshOnly)
	r.gcloud("container clusters update web --fleet-project acme-fleet --project acme-prod --location " + region)
	r.gcloud("container fleet mesh update --management automatic --memberships web" + inFleet)
	if writes := r.enroll("Adopted", map[string]string{"servicemesh": "AlreadySet"}); len(writes) > 0 {
		t.Errorf("we wrote %s", writes)
	}
}

func TestOurSyncToTheDefaultIsGclouds(t *testing.T) {
	t.Parallel()
	theirs := newRig(t, "never", defaulted, meshOnly)
	theirs.register()
	theirs.gcloud("container fleet mesh update --origin fleet --memberships web" + inFleet)
	if writes := theirs.enroll("Adopted", map[string]string{"servicemesh": "CoveredByDefault"}); len(writes) > 0 {
		t.Errorf("we wrote %s", writes)
	}
	ours := newRig(t, "never", defaulted, meshOnly).enroll("Created", map[string]string{"servicemesh": "SyncedToDefault"})
	if diff := cmp.Diff(meanings(t, theirs.writes), meanings(t, ours)); diff != "" || len(ours) != 2 {
		t.Errorf("registering and syncing differ (-gcloud +ours):\n%s", diff)
	}
}

// meaning is a request without the differences that docs/performance.md explains.
type meaning struct {
	Method, Path string
	Query        url.Values
	Body         map[string]any
}

func meanings(t *testing.T, requests []request) (all []meaning) {
	t.Helper()
	for _, r := range requests {
		address, err := url.Parse(r.URL)
		if err != nil {
			t.Fatal(err)
		}
		m := meaning{Method: r.Method, Path: strings.Replace(address.Path, "/v1beta1/", "/v1/", 1), Query: address.Query()}
		for _, key := range []string{"requestId", "fields", "alt", "$alt", "prettyPrint"} {
			m.Query.Del(key)
		}
		if m.Query.Get("allowMissing") == "True" {
			m.Query.Set("allowMissing", "true")
		}
		if err := json.Unmarshal([]byte(strings.ReplaceAll(string(r.Body), "projects/100/", "projects/acme-fleet/")), &m.Body); err != nil {
			t.Fatal(err)
		}
		if labels, _ := m.Body["labels"].(map[string]any); len(labels) == 1 && labels["fleet-enroller-cluster-id"] != nil {
			delete(m.Body, "labels")
		}
		specs, _ := m.Body["membershipSpecs"].(map[string]any)
		if spec, _ := specs[member].(map[string]any); cmp.Equal(spec["mesh"], map[string]any{}) {
			delete(spec, "mesh")
		}
		all = append(all, m)
	}
	return all
}

func TestGcloudSeesWhatWeEnrolled(t *testing.T) {
	t.Parallel()
	r := newRig(t, "never", defaulted, `{servicemesh: `+automatic+`,
      configmanagement: {configSync: {git: {syncRepo: "https://git.example/acme/config", policyDir: "clusters/{name}", secretType: none}}}}`)
	r.enroll("Created", map[string]string{"servicemesh": "SyncedToDefault", "configmanagement": "Applied"})
	for line, wants := range map[string][]string{
		"container fleet memberships list --project acme-fleet":                                           {"web", region},
		"container fleet memberships describe web" + inFleet:                                              {"resourceLink: //container.googleapis.com/" + cluster, "issuer: https://container.googleapis.com/v1/" + cluster},
		"container fleet mesh describe --project acme-fleet --format yaml(membershipSpecs)":               {"/memberships/web:", "management: MANAGEMENT_AUTOMATIC", "type: FLEET"},
		"container fleet features list --project acme-fleet --format yaml --filter name~configmanagement": {"/memberships/web:", "policyDir: clusters/web", "enabled: true"},
	} {
		out := r.gcloud(line)
		for _, want := range wants {
			if !strings.Contains(out, want) {
				t.Errorf("gcloud %s lacks %q:\n%s", line, want, out)
			}
		}
	}
}

const membershipResource = `
resource "google_gke_hub_membership" "web" {
  project       = "acme-fleet"
  location      = "` + region + `"
  membership_id = "web"
  endpoint {
    gke_cluster { resource_link = "//container.googleapis.com/` + cluster + `" }
  }
  authority { issuer = "https://container.googleapis.com/v1/` + cluster + `" }
}
`

func TestTerraformFailsUnderAFleetDefaultAndWeDoNot(t *testing.T) {
	t.Parallel()
	newRig(t, "atOnce", defaulted, meshOnly).tofuFails(membershipResource+`
resource "google_gke_hub_feature_membership" "mesh" {
  project             = "acme-fleet"
  location            = "global"
  feature             = "servicemesh"
  membership          = google_gke_hub_membership.web.membership_id
  membership_location = "`+region+`"
  mesh { management = "MANAGEMENT_AUTOMATIC" }
}
`, "Resource already exists")
	if writes := newRig(t, "atOnce", defaulted, meshOnly).enroll("Created", map[string]string{"servicemesh": "CoveredByDefault"}); len(writes) != 1 {
		t.Errorf("we wrote %s, want only the membership", writes)
	}
}

func TestTerraformFailsOnAnExistingMembershipAndWeDoNot(t *testing.T) {
	t.Parallel()
	r := newRig(t, "never", noDefault, meshOnly)
	r.register()
	r.tofuFails(membershipResource, "Error 409")
	if writes := r.enroll("Adopted", map[string]string{"servicemesh": "Applied"}); len(writes) != 1 {
		t.Errorf("we wrote %s, want only the mesh spec", writes)
	}
}
