package trigger

import (
	"fmt"
	"testing"
)

func TestMemberFeatureEntries(t *testing.T) {
	const member = "projects/acme/locations/us-east1/memberships/features"
	for _, c := range []struct {
		method, resource, edge string
		want                   Kind
	}{
		{method: "v2.GkeHubFeature.UpdateMembershipFeature", resource: member + "/features/servicemesh", edge: "last", want: SpecChanged},
		{method: "v2beta.GkeHubFeature.DeleteMembershipFeature", resource: member + "/features/servicemesh", edge: "last", want: SpecChanged},
		{method: "v2alpha.GkeHubFeature.CreateMembershipFeature", resource: member, edge: "last", want: SpecChanged},
		{method: "v2.GkeHubFeature.CreateMembershipFeature", resource: member + "/features", edge: "last", want: SpecChanged},
		{method: "v2.GkeHubFeature.UpdateMembershipFeature", resource: member + "/features/servicemesh", edge: "first", want: Ignore},
		{method: "v2.GkeHubFeature.GetMembershipFeature", resource: member + "/features/servicemesh", edge: "last", want: Ignore},
		{method: "v2.GkeHubFeature.UpdateMembershipFeature", resource: "projects/acme/locations/global/features/servicemesh", edge: "last", want: Reject},
	} {
		work := fromAudit(fmt.Appendf(nil, `{"operation": {"id": "operation-1", %q: true}, "protoPayload": {"methodName": %q, "resourceName": %q}}`,
			c.edge, "google.cloud.gkehub."+c.method, c.resource))
		if work.Kind != c.want {
			t.Errorf("%s of %s: got %+v", c.method, c.resource, work)
		}
		if c.want == SpecChanged && (work.Membership.String() != member || work.Operation != "operation-1") {
			t.Errorf("%s of %s: got %+v", c.method, c.resource, work)
		}
	}
}
