package gcp

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fleet-enroller/enroller/enroll"
)

// quotaRefuser refuses each request that names a quota project, and notes them all.
type quotaRefuser struct {
	reason   string
	requests []string
}

func (r *quotaRefuser) RoundTrip(req *http.Request) (*http.Response, error) {
	sent, err := io.ReadAll(req.Body)
	project := req.Header.Get("X-Goog-User-Project")
	r.requests = append(r.requests, project+" "+strings.TrimSpace(string(sent)))
	status, body := http.StatusOK, `{"name": "projects/fleet/locations/global/operations/1"}`
	if project != "" {
		status, body = http.StatusForbidden, `{"error": {"code": 403, "message": "no", "details": [{"reason": "`+r.reason+`"}]}}`
	}
	return &http.Response{StatusCode: status, Body: io.NopCloser(strings.NewReader(body)), Request: req}, err
}

func TestOnlyARefusedQuotaProjectIsLeftOut(t *testing.T) {
	for reason, want := range map[string][]string{
		"USER_PROJECT_DENIED":   {"ops {}", " {}", " {}"},
		"IAM_PERMISSION_DENIED": {"ops {}", "ops {}"},
	} {
		google := &quotaRefuser{reason: reason}
		c, err := New(t.Context(), Config{Endpoint: "http://127.0.0.1:1", Transport: google, QuotaProject: "ops", Clock: &steppingClock{}})
		if err != nil {
			t.Fatal(err)
		}
		for range 2 {
			step := enroll.Step{Action: enroll.EnableFeature, Feature: "servicemesh", Membership: enroll.MembershipName{Fleet: "fleet"}}
			if _, err := c.Start(t.Context(), step, "id"); isKind(err, enroll.Denied) != (reason == "IAM_PERMISSION_DENIED") {
				t.Errorf("%s: got %v", reason, err)
			}
		}
		if diff := cmp.Diff(want, google.requests); diff != "" {
			t.Errorf("%s: requests (-want +got):\n%s", reason, diff)
		}
	}
}
