package googleapis

import (
	"fmt"
	"testing"
	"time"
)

const (
	syncToDefault = `{"membershipSpecs":{"projects/fleet/locations/europe-west4/memberships/web":{"origin":{"type":"FLEET"}}}}`
	meshSpecs     = features + "/servicemesh?updateMask=membership_specs"
	webMesh       = webFeatures + "/servicemesh"
	setManual     = `{"spec":{"servicemesh":` + manualMesh + `}}`
)

func TestOrigins(t *testing.T) {
	for mode, want := range map[string][3]string{
		"set":   {`{"type":"FLEET"}`, `{"type":"FLEET_OUT_OF_SYNC"}`, `{"type":"USER"}`},
		"blank": {`{}`, `{}`, `null`},
	} {
		w := newMeshWorld(t, Hub{Origin: mode})
		w.finish("PATCH", meshSpecs, syncToDefault)
		w.want(w.get(webMesh), "spec.origin", want[0])
		w.finish("PATCH", features+"/servicemesh?updateMask=fleetDefaultMemberConfig", `{"fleetDefaultMemberConfig":{"mesh":`+manualMesh+`}}`)
		w.want(w.get(webMesh), "spec", `{"origin":`+want[1]+`,"servicemesh":`+autoMesh+`}`)
		w.finish("PATCH", webMesh+upsert, setManual)
		w.want(w.get(webMesh), "spec.origin", want[2])
		w.finish("PATCH", features+"/servicemesh?updateMask=fleetDefaultMemberConfig", `{"name":"servicemesh"}`)
		w.wantError(w.call("PATCH", meshSpecs, syncToDefault), "400 INVALID_ARGUMENT…no fleet default")
	}
}

func TestInheritance(t *testing.T) {
	for mode, want := range map[string][2]string{
		"never":  {"null", manualMesh},
		"atOnce": {autoMesh, manualMesh},
		"late":   {"null", autoMesh},
	} {
		w := newWorld(t, Hub{Inherit: mode})
		w.given("POST", features+"?featureId=servicemesh", `{"fleetDefaultMemberConfig":{"mesh":`+autoMesh+`}}`)
		w.finish("POST", members+"?membershipId=web", webMember)
		w.want(w.call("GET", webMesh, ""), "spec.servicemesh", want[0])
		w.finish("PATCH", webMesh+upsert, setManual)
		w.clock.advance(25 * time.Second)
		w.want(w.get(webMesh), "spec.servicemesh", want[1])

		w.given("POST", gke+"/clusters", `{"cluster":{"name":"born","fleet":{"project":"fleet"}}}`)
		w.want(w.get(features+"/servicemesh"), "membershipSpecs.projects/100/locations/europe-west4/memberships/born.mesh", autoMesh)
	}
}

func TestSpecsMergeByKey(t *testing.T) {
	w := newMeshWorld(t, Hub{})
	w.must(w.JoinMember("fleet", "global", "edge", nil))
	const edge = "projects/100/locations/global/memberships/edge"
	w.do("PATCH", meshSpecs, syncToDefault)
	second := `{"membershipSpecs":{"` + edge + `":{"mesh":` + manualMesh + `}}}`
	w.wantError(w.call("PATCH", meshSpecs, second), "409 ABORTED unable to queue the operation")
	w.want(w.get(features+"/servicemesh"), "membershipSpecs", "null")
	w.clock.advance(2 * time.Second)
	w.finish("PATCH", meshSpecs, second)
	w.want(w.get(features+"/servicemesh"), "membershipSpecs."+webKey+".mesh", autoMesh)
	w.finish("PATCH", meshSpecs, `{"membershipSpecs":{"`+webKey+`":{}}}`)
	w.want(w.get(features+"/servicemesh"), "membershipSpecs", `{"`+edge+`":{"mesh":`+manualMesh+`,"origin":{"type":"USER"}}}`)
	w.finish("PATCH", meshSpecs, `{"membershipSpecs":{}}`)
	w.want(w.get(features+"/servicemesh"), "membershipSpecs", "null")
}

func TestWriteWithoutTheFeatureDoesNothing(t *testing.T) {
	w := newMeshWorld(t, Hub{})
	op := w.call("PATCH", webFeatures+"/configmanagement"+upsert, `{"spec":{"configmanagement":{}}}`)
	w.clock.advance(2 * time.Second)
	w.want(w.poll(op), "response.spec", `{"configmanagement":{}}`)
	w.wantError(w.call("GET", webFeatures+"/configmanagement", ""), "404 NOT_FOUND")
}

func TestDeletingASpec(t *testing.T) {
	w := newMeshWorld(t, Hub{StaleReads: 1})
	w.wantError(w.call("DELETE", webMesh, ""), "404 NOT_FOUND")
	w.given("PATCH", webMesh+upsert, setManual)

	w.authorize = func(_, permission string) bool { return permission != "gkehub.membershipfeatures.delete" }
	w.wantError(w.call("DELETE", webMesh, ""), "403 PERMISSION_DENIED…gkehub.membershipfeatures.delete")
	w.authorize = nil

	op := w.call("DELETE", webMesh+"?requestId="+requestID, "")
	w.want(op, "done", "false")
	w.want(w.get(webMesh), "spec.servicemesh", manualMesh)
	w.clock.advance(2 * time.Second)
	w.want(w.poll(op), "response", `{"@type":"type.googleapis.com/google.protobuf.Empty"}`)
	w.want(w.call("DELETE", webMesh+"?requestId="+requestID, ""), "name", string(encode(op["name"])))

	w.want(w.call("GET", webMesh, ""), "spec.servicemesh", manualMesh) // the stale read
	w.wantError(w.call("GET", webMesh, ""), "404 NOT_FOUND")
	w.want(w.get(features+"/servicemesh"), "membershipSpecs", "null")
	w.want(w.get(features+"/servicemesh"), "membershipStates."+webKey+".servicemesh.controlPlaneManagement.state", `"DISABLED"`)
}

func TestStoredSpecs(t *testing.T) {
	for _, c := range []struct{ feature, sent, path, want string }{
		{"configmanagement", `{"config_sync":{"enabled":true,"preventDrift":false,"git":{"syncWaitSecs":30}}}`, "", `{"configSync":{"enabled":true,"git":{"syncWaitSecs":"30"}},"version":"1.22.2"}`},
		{"policycontroller", `{"policyControllerHubConfig":{"auditIntervalSeconds":"0"}}`, ".policyControllerHubConfig.auditIntervalSeconds", `"0"`},
		{"policycontroller", `{}`, ".policyControllerHubConfig.auditIntervalSeconds", `"60"`},
		{"policycontroller", `{"policyControllerHubConfig":{"policyContent":{"bundles":{"a_b":{}}}}}`, ".policyControllerHubConfig.policyContent", `{"bundles":{"a_b":{}},"templateLibrary":{"installation":"ALL"}}`},
		{"identityservice", `{"authMethods":[{"oidcConfig":{"clientSecret":"x"}}]}`, ".authMethods", `[{"oidcConfig":{"encryptedClientSecret":"` + digest("secret x") + `"}}]`},
	} {
		w := newMeshWorld(t, Hub{})
		w.given("POST", features+"?featureId="+c.feature, "")
		w.finish("PATCH", webFeatures+"/"+c.feature+upsert, `{"spec":{"`+c.feature+`":`+c.sent+`}}`)
		w.want(w.get(webFeatures+"/"+c.feature), "spec."+c.feature+c.path, c.want)
	}
}

func TestStaleReads(t *testing.T) {
	w := newMeshWorld(t, Hub{StaleReads: 3})
	w.finish("PATCH", webMesh+upsert, setManual)
	w.want(w.get(webMesh), "spec.servicemesh", manualMesh)
	w.want(w.call("GET", features+"/servicemesh?fields=resourceState", ""), "resourceState.state", `"ACTIVE"`)
	w.wantError(w.call("GET", webMesh, ""), "404")
	w.want(w.call("GET", webFeatures, ""), "membershipFeatures", "null")
	w.want(w.call("GET", features+"/servicemesh", ""), "membershipSpecs", "null")
	w.want(w.call("GET", webMesh, ""), "spec.servicemesh", manualMesh)
	w.finish("PATCH", meshSpecs, syncToDefault)
	w.want(w.call("GET", webMesh, ""), "spec.servicemesh", manualMesh)
}

func BenchmarkMemberWriteAndRead(b *testing.B) {
	for _, size := range []int{10, 10000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			w := newMeshWorld(b, Hub{Quota: size, Inherit: "atOnce"})
			w.SetInstant(true)
			for i := range size {
				w.must(w.JoinMember("fleet", "global", fmt.Sprint("edge-", i), nil))
			}
			for b.Loop() {
				w.do("PATCH", webMesh+upsert, setManual)
				w.do("PATCH", meshSpecs+"&fields=name,done,error", syncToDefault)
				w.get(features + "/servicemesh?fields=fleetDefaultMemberConfig")
				w.get(webMesh)
			}
		})
	}
}
