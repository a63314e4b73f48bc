package googleapis

import "testing"

func TestALightweightMemberGetsNoFeatureAndNoIssuer(t *testing.T) {
	w := newWorld(t, Hub{})
	w.given("POST", features+"?featureId=servicemesh", `{"fleetDefaultMemberConfig":{"mesh":`+autoMesh+`}}`)
	w.given("POST", gke+"/clusters", `{"cluster":{"name":"light","workloadIdentityConfig":{"workloadPool":"prod.svc.id.goog"},`+
		`"fleet":{"project":"fleet","membershipType":"LIGHTWEIGHT"}}}`)
	w.finish("PATCH", features+"/servicemesh?updateMask=membershipSpecs",
		`{"membershipSpecs":{"projects/100/locations/europe-west4/memberships/light":{"mesh":`+autoMesh+`}}}`)
	w.want(w.get(gke+"/clusters/light"), "fleet.membershipType", `"LIGHTWEIGHT"`)
	w.want(w.get(members+"/light"), "authority", "null")
	w.want(w.get(features+"/servicemesh"), "membershipSpecs", "null")

	w.given("PUT", gke+"/clusters/light", `{"update":{"desiredFleet":{"project":"fleet"}}}`)
	w.want(w.get(gke+"/clusters/light"), "fleet.membershipType", "null")
	w.want(w.get(members+"/light"), "authority.workloadIdentityPool", `"fleet.svc.id.goog"`)
}

func TestARegionalMembershipIsInItsClustersRegion(t *testing.T) {
	w := newWorld(t, Hub{})
	w.wantError(w.call("POST", hub+"us-east1/memberships?membershipId=web", webMember), "400 INVALID_ARGUMENT …the cluster's region")
}
