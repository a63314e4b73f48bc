package gcp

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	hubv2 "google.golang.org/api/gkehub/v2"
	"google.golang.org/api/googleapi"
	"google.golang.org/grpc/codes"

	"github.com/fleet-enroller/enroller/enroll"
)

func TestClassify(t *testing.T) {
	other := enroll.MembershipName{Fleet: "100", Location: "global", ID: "old"}
	for _, c := range []struct {
		status  int
		code    codes.Code
		message string
		want    enroll.Fault
	}{
		{status: 409, message: "unable to queue the operation", want: enroll.Fault{Kind: enroll.Busy}},
		{status: 409, message: "Resource 'projects/p/locations/global/features/servicemesh' already exists", want: enroll.Fault{Kind: enroll.Exists}},
		{status: 400, message: "Cluster is running incompatible operation operation-1.", want: enroll.Fault{Kind: enroll.Busy}},
		{status: 400, message: "Operation x is currently upgrading cluster y. Please wait and try again once it is done.", want: enroll.Fault{Kind: enroll.Busy}},
		{status: 429, message: `Too many operations: cluster "x" hits the concurrent operations quota 5, please try again later.`, want: enroll.Fault{Kind: enroll.Throttled}},
		{status: 429, message: "Quota exceeded for quota metric 'Membership requests' and limit 'Requests per minute'", want: enroll.Fault{Kind: enroll.Throttled}},
		{status: 429, message: "Quota limit 'RegionalPerProjectMemberships' has been exceeded.", want: enroll.Fault{Kind: enroll.OverQuota}},
		{
			status: 403, message: "GKE Hub API has not been used in project 100 before or it is disabled.",
			want: enroll.Fault{Kind: enroll.ServiceOff, Service: "gkehub.googleapis.com", Project: "100"},
		},
		{status: 400, message: "meshconfig.googleapis.com is not enabled", want: enroll.Fault{Kind: enroll.ServiceOff, Service: "meshconfig.googleapis.com"}},
		{
			code: codes.FailedPrecondition, message: "policycontroller feature requires enablement of anthos.googleapis.com",
			want: enroll.Fault{Kind: enroll.ServiceOff, Service: "anthos.googleapis.com"},
		},
		{
			status: 403, message: `hub default service account does not have access to the GKE cluster project for "//container.googleapis.com/projects/p"`,
			want: enroll.Fault{Kind: enroll.AgentDenied},
		},
		{
			status: 403, message: "Permission 'gkehub.memberships.create' denied on resource '//gkehub.googleapis.com/projects/p'",
			want: enroll.Fault{Kind: enroll.Denied, Permission: "gkehub.memberships.create"},
		},
		{status: 400, message: "InvalidValueError for field version: unsupported version 1.6.2 for Membership m", want: enroll.Fault{Kind: enroll.Rejected, Field: "version"}},
		{
			status: 400, message: `InvalidValueError for field membership_specs["projects/1/locations/global/memberships/m"].feature_spec: does not match a current membership in this project.`,
			want: enroll.Fault{Kind: enroll.Missing},
		},
		{
			code:    codes.AlreadyExists,
			message: "intend to register the cluster with resource: //gkehub.googleapis.com/projects/100/locations/us-east1/memberships/new, but the cluster is already registered with resource: //gkehub.googleapis.com/" + other.String(),
			want:    enroll.Fault{Kind: enroll.Exists, Other: other},
		},
		{status: 400, message: "The membership quota has been exceeded.", want: enroll.Fault{Kind: enroll.OverQuota}},
		{status: 403, message: "Quota 'GlobalPerProjectMemberships' exhausted. Limit 250 in global", want: enroll.Fault{Kind: enroll.OverQuota}},
		{status: 403, message: "Rate Limit Exceeded", want: enroll.Fault{Kind: enroll.Throttled}},
		{status: 400, message: `The API "mesh.googleapis.com" is not enabled.`, want: enroll.Fault{Kind: enroll.ServiceOff, Service: "mesh.googleapis.com"}},
		{status: 400, message: "API [mesh.googleapis.com] is not enabled in project 7.", want: enroll.Fault{Kind: enroll.ServiceOff, Service: "mesh.googleapis.com", Project: "7"}},
		{code: codes.Internal, message: "an internal error has occurred"},
		{status: 503, message: "unavailable"},
		{status: 401, message: "token expired"},
	} {
		got := classifyStatus(c.code, c.message, "fleet")
		if c.status != 0 {
			got = Classify(&googleapi.Error{Code: c.status, Message: c.message}, "fleet")
		}
		if c.want.Message = c.message; c.want.Project == "" {
			c.want.Project = "fleet"
		}
		if diff := cmp.Diff(c.want, *got); diff != "" {
			t.Errorf("%s:\n%s", c.message, diff)
		}
	}
}

func TestRetryAfterAndNoAnswer(t *testing.T) {
	for _, header := range []http.Header{
		{"Retry-After": {"120"}},
		{"Retry-After": {"Fri, 01 Jan 2027 00:02:00 GMT"}, "Date": {"Fri, 01 Jan 2027 00:00:00 GMT"}},
	} {
		if got := Classify(&googleapi.Error{Code: 429, Header: header}, "p"); got.RetryAfter != 2*time.Minute {
			t.Errorf("%v: RetryAfter is %v", header, got.RetryAfter)
		}
	}
	got := Classify(&url.Error{Op: "Post", URL: "https://hub/?requestId=1", Err: errors.New("reset")}, "p")
	if got.Kind != enroll.Transient || got.Message != "no answer: reset" {
		t.Errorf("a lost reply is %+v", got)
	}
}

func TestFillSendsExactlyTheSpec(t *testing.T) {
	const want = `{"policycontroller":{"policyControllerHubConfig":{"auditIntervalSeconds":"0","deploymentConfigs":{"audit":{"replicaCount":"0"}},"monitoring":{"backends":[]},"policyContent":{"bundles":{"pss":{}}}}}}`
	var spec map[string]any
	if err := json.Unmarshal([]byte(want), &spec); err != nil {
		t.Fatal(err)
	}
	var body hubv2.FeatureSpec
	if err := fill(&body, spec); err != nil {
		t.Fatal(err)
	}
	if got, _ := body.MarshalJSON(); string(got) != want {
		t.Errorf("sent %s", got)
	}
	if err := fill(&body, map[string]any{"servicemesh": map[string]any{"newField": true}}); !isKind(err, enroll.Unsendable) {
		t.Errorf("a field that the library lacks gave %v", err)
	}
}
