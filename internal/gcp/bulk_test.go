package gcp

import (
	"strings"
	"testing"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
)

func TestAStateWithoutASpecIsShownOnlyWhenAskedFor(t *testing.T) {
	c, _ := clientOf(t, `{"resources": [{"name": "features/servicemesh", "membershipStates": {"projects/1/locations/global/memberships/m":
		{"servicemesh": {"controlPlaneManagement": {"state": "ACTIVE", "implementation": "ISTIOD"}}}}}]}`)
	bulk, name := c.Bulk(), enroll.MembershipName{Fleet: "fleet", Location: "global", ID: "m"}
	got, err := bulk.MemberFeatureOrState(t.Context(), name, feature.Lookup("servicemesh"))
	if err != nil || !strings.Contains(got.State.Notice, "ISTIOD") {
		t.Errorf("got %+v and error %v", got, err)
	}
	got, err = bulk.MemberFeatureV1(t.Context(), name, feature.ServiceMesh)
	if err != nil || got.State.Notice != "" {
		t.Errorf("a scan got %+v and error %v", got, err)
	}
}
