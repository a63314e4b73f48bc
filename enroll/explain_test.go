package enroll

import (
	"strings"
	"testing"
	"time"
)

func TestExplainFailedWrite(t *testing.T) {
	register := Step{Action: Register, Summary: "register"}
	tests := []struct {
		name       string
		step       Step
		fault      Fault
		failingFor time.Duration

		reason   Reason
		fixNames string
	}{
		{name: "Hub is busy", step: applyMesh, fault: Fault{Kind: Busy}, reason: APIError},
		{name: "Hub's service agent is refused at first", step: register, fault: Fault{Kind: AgentDenied}, failingFor: 9 * time.Minute, reason: APIError},
		{
			name: "Hub's service agent is refused for ten minutes",
			step: register, fault: Fault{Kind: AgentDenied}, failingFor: 10 * time.Minute,
			reason: PermissionDenied, fixNames: "service-200@gcp-sa-gkehub.iam.gserviceaccount.com",
		},
		{
			name: "an API is off, in a project given by number",
			step: register, fault: Fault{Kind: ServiceOff, Service: "gkehub.googleapis.com", Project: "200"},
			reason: ServiceDisabled, fixNames: "gcloud services enable gkehub.googleapis.com --project acme",
		},
		{
			name: "the cluster turns out to be in another fleet",
			step: register, fault: Fault{Kind: Exists, Other: MembershipName{Fleet: "elsewhere", Location: "global", ID: "web"}},
			reason: OtherFleet, fixNames: "elsewhere",
		},
		{name: "the cluster turns out to be in this fleet", step: register, fault: Fault{Kind: Exists, Other: webMember}, reason: APIError},
		{
			name: "Google refuses a field, in its own spelling",
			step: Step{Action: ApplySpec, Feature: "configmanagement"}, fault: Fault{Kind: Rejected, Field: "config_sync.git.sync_repo"},
			reason: SpecRejected, fixNames: "features.configmanagement.configSync.git.syncRepo in policy policy-2",
		},
		{
			name: "Google refuses a spec, and names no field",
			step: applyMesh, fault: Fault{Kind: Rejected},
			reason: SpecRejected, fixNames: "features.servicemesh in policy policy-1",
		},
		{name: "Google refuses what no policy set", step: register, fault: Fault{Kind: Rejected}, reason: SpecRejected, fixNames: "re-trigger"},
		{name: "the spec has a field that this release does not know", step: applyMesh, fault: Fault{Kind: Unsendable}, reason: SpecNotWritable, fixNames: "Upgrade"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			in := story{policies(wantsMesh, wantsConfigSync)}.input()
			got := in.explainFailedWrite(&tt.fault, tt.step, tt.failingFor)
			checkEqual(t, "reason", got.Reason, tt.reason)
			if !strings.Contains(got.Fix, tt.fixNames) {
				t.Errorf("the fix %q does not name %q", got.Fix, tt.fixNames)
			}
		})
	}
}

func TestAFailedReadIsNotRepeatedBeforeRetryAfter(t *testing.T) {
	in := story{}.input()
	got := in.explainFailedRead(&Fault{Kind: Throttled, RetryAfter: 2 * time.Minute}, noon)
	checkEqual(t, "RetryAt", got.RetryAt, fromNow(2*time.Minute))
}

func TestTheExplanationOfAFaultHoldsNoSecret(t *testing.T) {
	in := story{}.input()
	for kind := Transient; kind <= Unsendable; kind++ {
		fault := &Fault{Kind: kind, Message: "cannot reach https://bot:hunter2@git.example/config"}
		if got := in.explainFailedWrite(fault, applyMesh, 0); strings.Contains(got.Message, "hunter2") {
			t.Errorf("a write's fault of kind %d: %s", kind, got.Message)
		}
		if got := in.explainFailedRead(fault, in.Now); strings.Contains(got.Message, "hunter2") {
			t.Errorf("a read's fault of kind %d: %s", kind, got.Message)
		}
	}
}

func TestBlamesScope(t *testing.T) {
	for _, tt := range []struct {
		fault Fault
		want  bool
	}{
		{fault: Fault{Kind: Missing, Message: "Resource 'projects/acme/locations/global/scopes/team' was not found"}, want: true},
		{fault: Fault{Kind: Missing, Message: `Scope "team" does not exist.`}, want: true},
		{fault: Fault{Kind: Rejected, Field: "resource.scope", Message: "no such thing"}, want: true},
		{fault: Fault{Kind: Missing, Message: "Resource 'projects/acme/locations/global/memberships/telescope' was not found"}},
		{fault: Fault{Kind: Missing, Message: "Resource 'projects/scope-lab/locations/global/memberships/scope' was not found"}},
		{fault: Fault{Kind: Rejected, Field: "labels", Message: "projects/acme/locations/global/memberships/scopes/bindings/enroller-team has a bad label"}},
		{fault: Fault{Kind: Denied, Message: "Permission denied on projects/acme/locations/global/scopes/team"}},
	} {
		checkEqual(t, tt.fault.Message, blamesScope(&tt.fault), tt.want)
	}
}
