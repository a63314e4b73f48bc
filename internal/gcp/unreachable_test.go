package gcp

import (
	"slices"
	"testing"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
)

func TestUnreachableLocations(t *testing.T) {
	for _, c := range []struct {
		entries, want []string
		fails         bool
	}{
		{},
		{entries: []string{"us-east1", "global", "projects/100/locations/us-east1"}, want: []string{"global", "us-east1"}},
		{entries: []string{"projects/100/locations/europe-west10/memberships/web"}, want: []string{"europe-west10"}},
		{entries: []string{"us-east1", "projects/100"}, fails: true},
		{entries: []string{"projects/100/locations/-"}, fails: true},
	} {
		got, err := unreachableLocations("memberships", "fleet", c.entries)
		if !slices.Equal(got, c.want) || isKind(err, enroll.Transient) != c.fails {
			t.Errorf("%v: got %v and error %v", c.entries, got, err)
		}
	}
}

func TestOnlyAReachedLocationHasAbsentMembers(t *testing.T) {
	const features = `{"resources": [{"name": "features/servicemesh", "unreachable": ["us-east1"]}]}`
	for location, fails := range map[string]bool{"us-east1": true, "europe-west4": false} {
		c, _ := clientOf(t, `{"unreachable": ["us-east1"]}`, features, `{"unreachable": ["us-east1"]}`)
		name, bulk := enroll.MembershipName{Fleet: "fleet", Location: location, ID: "web"}, c.Bulk()
		var errs [4]error
		_, errs[0] = bulk.Membership(t.Context(), name)
		_, errs[1] = bulk.MemberFeatures(t.Context(), name)
		_, errs[2] = bulk.MemberFeatureV1(t.Context(), name, feature.ServiceMesh)
		_, errs[3] = c.MemberFeatureV1(t.Context(), name, feature.ServiceMesh)
		for i, err := range errs {
			if (err != nil) != fails {
				t.Errorf("read %d in %s: error %v", i, location, err)
			}
		}
	}
}
