package googleapis

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestRefusals(t *testing.T) {
	const invalid = "400 INVALID_ARGUMENT "
	configSync := webFeatures + "/configmanagement" + upsert
	for _, c := range [][4]string{
		{"PATCH", webMesh + upsert, `{"spec":{"mesh":{}}}`, invalid + `Invalid JSON payload received. Unknown name "mesh" at 'spec'`},
		{"PATCH", webMesh + upsert, `{"Spec":{}}`, invalid + "Invalid JSON payload"},
		{"PATCH", webMesh + upsert, `{"spec":{"servicemesh":{"management":"automatic"}}}`, invalid + "…Invalid value at 'spec.servicemesh.management'"},
		{"PATCH", webMesh + upsert, `{"spec":{"configmanagement":{}}}`, invalid + "…does not belong"},
		{"PATCH", webMesh + upsert + "&requestId=1", setManual, invalid + "…request_id"},
		{"PATCH", webMesh + "?updateMask=spec", setManual, "404 NOT_FOUND"},
		{"PATCH", configSync, `{"spec":{"configmanagement":{"version":"1.6.2"}}}`, invalid + "InvalidValueError for field version: unsupported version 1.6.2 for Membership web"},
		{"PATCH", configSync, `{"spec":{"configmanagement":{"configSync":{"git":{}}}}}`, invalid + "InvalidValueError for field configSync.enabled"},
		{"PATCH", configSync, `{"spec":{"configmanagement":{"policyController":{}}}}`, invalid + "…policyController"},
		{"PATCH", meshSpecs, `{}`, invalid + "…must not be empty"},
		{"PATCH", meshSpecs, strings.Replace(syncToDefault, "europe-west4", "global", 1), invalid + "…does not match a current membership"},
		{"PATCH", features + "/configmanagement?updateMask=labels", `{}`, "404 NOT_FOUND"},
		{"POST", features + "?featureId=servicemesh", "", "409 ALREADY_EXISTS Resource 'projects/fleet/locations/global/features/servicemesh' already exists"},
		{"GET", features + "?fields=resources(etag)", "", invalid},
		{"POST", members + "?membershipId=b", `{"labels":{"id":"` + strings.Repeat("a", 64) + `"}}`, invalid + "…labels"},
		{"POST", members + "?membershipId=b", `{"endpoint":{"gkeCluster":{"resourceLink":"x"}},"authority":{"issuer":"https://x/zones/y"}}`, invalid + "…; InvalidValueError for field authority.issuer: issuer for Gke Cluster should use 'locations'"},
		{"POST", members + "?membershipId=b", "{}", "429 RESOURCE_EXHAUSTED Quota limit"},
		{"POST", members + "/web/bindings?membershipBindingId=b", `{"scope":"projects/fleet/locations/global/scopes/none"}`, "404 NOT_FOUND"},
		{"PUT", gke + "/clusters/web", `{"update":{"desiredMasterVersion":"1.34","desiredFleet":{}}}`, invalid + "Only one field"},
		{"PUT", gke + "/clusters/web", `{"update":{"desiredMasterVersion":"1.34","etag":"old"}}`, "409 ABORTED"},
		{"PUT", gke + "/clusters/web", `{"update":{"desiredFleet":{"project":"prod"}}}`, invalid + "…cannot be changed"},
		{"GET", "https://cloudresourcemanager.googleapis.com/v3/projects/none", "", "403 PERMISSION_DENIED"},
	} {
		t.Run(c[3], func(t *testing.T) {
			w := newMeshWorld(t, Hub{Quota: 1})
			w.wantError(w.call(c[0], c[1], c[2]), c[3])
		})
	}
}

func TestAccess(t *testing.T) {
	w := newMeshWorld(t, Hub{})
	w.must(w.SetProject(Project{ID: "prod", NoHubAgentGrant: true}))
	w.wantError(w.call("POST", members+"?membershipId=b", webMember), "403 PERMISSION_DENIED hub default service account does not have access")
	for _, service := range []string{"mesh.googleapis.com", "meshconfig.googleapis.com"} {
		w.must(w.SetProject(Project{ID: "fleet", DisabledServices: []string{service}}))
		want := "400 FAILED_PRECONDITION " + service + " is not enabled"
		w.wantError(w.call("PATCH", webMesh+upsert, setManual), want)
		w.wantError(w.call("PATCH", meshSpecs, syncToDefault), want)
		w.do("POST", "https://serviceusage.googleapis.com/v1/projects/fleet/services/"+service+":enable", "")
		w.want(w.call("PATCH", webMesh+upsert, setManual), "done", "false")
	}
	w.authorize = func(project, permission string) bool {
		return project != "fleet" || permission != "gkehub.features.get"
	}
	w.wantError(w.call("GET", features+"/servicemesh", ""), "403 PERMISSION_DENIED Permission 'gkehub.features.get' denied")
	w.get(features + "/servicemesh")
	w.want(w.call("POST", "https://cloudresourcemanager.googleapis.com/v3/projects/100:testIamPermissions",
		`{"permissions":["gkehub.features.get","gkehub.features.list"]}`), "permissions", `["gkehub.features.list"]`)
}

func TestSecondMembershipFailsInItsOperation(t *testing.T) {
	w := newMeshWorld(t, Hub{})
	op := w.do("POST", "https://gkehub.googleapis.com/v1/projects/prod/locations/global/memberships?membershipId=b", webMember)
	w.clock.advance(5 * time.Second)
	w.wantError(w.poll(op), "6 …already registered with resource: //gkehub.googleapis.com/projects/fleet/locations/europe-west4/memberships/web")
	if got := len(w.Snapshot().Memberships); got != 1 {
		t.Errorf("%d memberships, want 1", got)
	}
}

func TestIssuerMustBeClearedFirst(t *testing.T) {
	w := newMeshWorld(t, Hub{})
	const url = members + "/web?updateMask=authority"
	w.finish("PATCH", url, `{"authority":{"issuer":"https://a"}}`)
	w.wantError(w.call("PATCH", url, `{"authority":{"issuer":"https://b"}}`), "400 …must be cleared")
	w.finish("PATCH", url, `{}`)
	w.finish("PATCH", url, `{"authority":{"issuer":"https://b"}}`)
	w.want(w.get(members+"/web"), "authority.issuer", `"https://b"`)
}

func TestClusterLifecycle(t *testing.T) {
	w := newMeshWorld(t, Hub{})
	w.do("POST", gke+"/clusters", `{"cluster":{"name":"born","fleet":{"project":"fleet"},"initialClusterVersion":"1.31.2-gke.7"}}`)
	w.want(w.get(gke+"/clusters/born"), "status", `"PROVISIONING"`)
	w.wantError(w.call("DELETE", gke+"/clusters/born", ""), "400 FAILED_PRECONDITION Cluster is running incompatible operation operation-")
	w.clock.advance(6 * time.Minute)
	born := w.get(gke + "/clusters/born")
	w.want(born, "status", `"RUNNING"`)
	w.want(born, "currentMasterVersion", `"1.31.2-gke.7"`)
	w.want(born, "fleet", `{"membership":"//gkehub.googleapis.com/projects/fleet/locations/europe-west4/memberships/born","project":"fleet"}`)

	var log []string
	for _, e := range w.entries {
		log = append(log, fmt.Sprint(lastSegment(textAt(e, "protoPayload.methodName")), " ", has(e, "operation.last"), " ", has(e, "protoPayload.request")))
	}
	const cluster, member = "google.container.v1.ClusterManager.CreateCluster", "google.cloud.gkehub.v1.GkeHub.CreateMembership"
	if want := []string{cluster + " false true", member + " false false", member + " true false", cluster + " true false"}; !slices.Equal(log, want) {
		t.Fatalf("audit log %q, want %q", log, want)
	}
	w.want(w.entries[3], "protoPayload.resourceName", `"projects/prod/zones/europe-west4-a/clusters/born"`)
	w.want(w.entries[3], "operation.id", string(encode(at(w.entries[0], "operation.id"))))

	w.given("POST", gke+"/clusters/web:setResourceLabels", `{"resourceLabels":{"env":"prod"}}`)
	w.given("PUT", gke+"/clusters/web", `{"update":{"desiredContainerdConfig":{"writableCgroups":{"enabled":true}}}}`)
	w.want(w.get(gke+"/clusters/web"), "resourceLabels", `{"env":"prod"}`)
	w.want(w.get(gke+"/clusters/web"), containerdPath, `{"writableCgroups":{"enabled":true}}`)

	w.given("DELETE", gke+"/clusters/born", "")
	w.given("DELETE", gke+"/clusters/web", "")
	w.wantError(w.call("GET", members+"/born", ""), "404")
	w.want(w.get(members+"/web"), "endpoint.gkeCluster.clusterMissing", "true")
	w.given("POST", gke+"/clusters", `{"cluster":{"name":"web"}}`)
	w.want(w.get(members+"/web"), "endpoint.gkeCluster.clusterMissing", "null")
	w.want(w.get(gke+"/clusters/web"), "fleet", "null")
}

func TestFaults(t *testing.T) {
	w := newMeshWorld(t, Hub{})
	write := func(query string) object {
		op := w.call("PATCH", webMesh+upsert+query, setManual)
		w.clock.advance(2 * time.Second)
		return w.poll(op)
	}
	w.must(w.AddFault(Fault{Match: "gkehub.*servicemesh", Times: 1, OperationCode: 13}))
	w.wantError(w.call("GET", webMesh, ""), "404") // a read does not spend it
	for range 2 {
		w.wantError(write("&requestId="+requestID), "13 …an internal error has occurred")
	}
	w.must(w.AddFault(Fault{Match: "^PATCH", Times: 1, Ignore: true}))
	w.want(write(""), "response.spec.servicemesh", manualMesh)
	w.wantError(w.call("GET", webMesh, ""), "404")

	w.must(w.AddFault(Fault{Times: 1, LoseResponse: true}))
	func() {
		defer func() {
			if err, _ := recover().(error); !errors.Is(err, http.ErrAbortHandler) {
				t.Errorf("a lost response gave %v", err)
			}
		}()
		write("")
	}()
	w.clock.advance(2 * time.Second)

	w.must(w.AddFault(Fault{Status: 429, RetryAfter: 7}))
	rec := httptest.NewRecorder()
	w.Function().ServeHTTP(rec, httptest.NewRequest("GET", "/v3/projects/prod", nil))
	if rec.Code != 429 || rec.Header().Get("Retry-After") != "7" {
		t.Errorf("got %d, %v", rec.Code, rec.Header())
	}
	w.want(w.get(webMesh), "spec.servicemesh", manualMesh)
	w.must(w.AddFault(Fault{Clear: true}))
	w.want(w.call("GET", webMesh, ""), "spec.servicemesh", manualMesh)

	for _, bad := range []Fault{{}, {Status: 500, Ignore: true}, {Match: "(", Ignore: true}, {OperationCode: 17}, {Status: 200}} {
		if w.AddFault(bad) == nil {
			t.Errorf("accepted %+v", bad)
		}
	}
}

func TestBindingsAndSecrets(t *testing.T) {
	w := newMeshWorld(t, Hub{})
	const url, binding = members + "/web/bindings?membershipBindingId=b", `{"scope":"projects/100/locations/global/scopes/payments"}`
	w.given("POST", hub+"global/scopes?scopeId=payments", "")
	w.finish("POST", url, binding)
	w.want(w.parse(w.Snapshot().Bindings[0]), "state.code", `"READY"`)
	w.wantError(w.call("POST", url, binding), "409 ALREADY_EXISTS")
	w.wantError(w.call("DELETE", members+"/web", ""), "400 FAILED_PRECONDITION")
	w.finish("DELETE", members+"/web/bindings/b", "")
	w.want(w.get(members+"/web/bindings"), "membershipBindings", "null")

	const secrets = "https://secretmanager.googleapis.com/v1/projects/fleet/secrets"
	w.do("POST", secrets+"?secretId=s", `{"replication":{"automatic":{}}}`)
	w.do("POST", secrets+"/s:addVersion", `{"payload":{"data":"YQ=="}}`)
	w.do("POST", secrets+"/s:addVersion", `{"payload":{"data":"Yg=="}}`)
	w.want(w.get(secrets+"/s/versions/latest:access"), "payload.data", `"Yg=="`)
	w.want(w.get(secrets+"/s/versions/1:access"), "payload.data", `"YQ=="`)
	w.want(w.do("POST", "https://cloudresourcemanager.googleapis.com/v1/projects/200:getAncestry", "{}"), "ancestor",
		`[{"resourceId":{"id":"prod","type":"project"}},{"resourceId":{"id":"42","type":"folder"}},{"resourceId":{"id":"1","type":"organization"}}]`)
}

func TestIsNeitherProxyNorMetadataServer(t *testing.T) {
	w := newWorld(t, Hub{})
	for _, c := range [][2]string{{"CONNECT", "example.test:443"}, {"GET", "http://example.test/v3/projects/prod"}, {"GET", "/computeMetadata/v1/"}} {
		rec := httptest.NewRecorder()
		w.ServeHTTP(rec, httptest.NewRequest(c[0], c[1], nil))
		w.wantError(w.parse(rec.Body.Bytes()), "403 …neither a proxy")
	}
}

func TestSameCallsGiveSameWorld(t *testing.T) {
	run := func() string {
		w := newMeshWorld(t, Hub{Inherit: "late"})
		for i := range 10 {
			w.call("POST", gke+"/clusters", fmt.Sprintf(`{"cluster":{"name":"c%d","fleet":{"project":"fleet"}}}`, i))
		}
		w.clock.advance(time.Hour)
		return string(encode([]any{w.Snapshot(), w.Calls(), w.entries}))
	}
	if first, second := run(), run(); first != second {
		t.Errorf("two runs differ:\n%s\n%s", first, second)
	}
}

func TestConcurrentCreatesHaveOneWinner(t *testing.T) {
	w := newWorld(t, Hub{})
	w.SetInstant(true)
	var group sync.WaitGroup
	for i := range 16 {
		group.Go(func() { w.Do("POST", fmt.Sprint(members, "?membershipId=m", i), []byte(webMember)) })
	}
	group.Wait()
	if got := len(w.Snapshot().Memberships); got != 1 {
		t.Errorf("%d memberships, want 1", got)
	}
}

func TestRoutesNameKnownMessages(t *testing.T) {
	for key, r := range routes() {
		for _, message := range []string{r.body, r.response} {
			if message != "" && message != "any" && messages()[message] == nil {
				t.Errorf("%s: schema.txt lacks %s", key, message)
			}
		}
	}
}
