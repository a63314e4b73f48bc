package test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/sandbox/googleapis"
	"github.com/fleet-enroller/enroller/internal/scenario"
	"github.com/fleet-enroller/enroller/internal/testenv"
	"github.com/fleet-enroller/enroller/policy"
)

// answer hands a request to the function, and returns its status and how long that took.
func (r *rig) answer(e eventRequest) (code int, took time.Duration) {
	clock := r.Sandbox.Clock
	start := clock.Now()
	clock.Go(func() {
		req, reply := httptest.NewRequest(http.MethodPost, "/", bytes.NewReader(e.body)), httptest.NewRecorder()
		req.Header = e.header
		r.Function().ServeHTTP(reply, req)
		code, took = reply.Code, clock.Now().Sub(start)
	})
	clock.RunWhile(func() bool { return code == 0 })
	return code, took
}

func (r *rig) putRecord(doc map[string]any) {
	r.must(r.Sandbox.Firestore.Put(r.Config.Project, r.Config.Database, "clusters/"+rigRecord, doc))
}

func rigMessage(text string) eventRequest { return plainPush(pushBody("message-1", []byte(text))) }

func rigAudit(method, resource, creator string) eventRequest {
	return binaryEvent(auditEventType, fmt.Appendf(nil,
		`{"protoPayload": {"methodName": %q, "resourceName": %q, "authenticationInfo": {"principalEmail": %q}}}`, method, resource, creator))
}

const (
	rigCreate   = "google.container.v1.ClusterManager.CreateCluster"
	rigResource = "projects/acme-prod/locations/europe-west4/clusters/web"
)

func TestBadRequestsAreNotedOnce(t *testing.T) {
	for name, request := range map[string]eventRequest{
		"empty":               plainPush(nil),
		"binary":              plainPush([]byte{0xff, 0, 0xfe}),
		"cut short":           plainPush([]byte(`{"message": {"data": "`)),
		"not base64":          plainPush([]byte(`{"message": {"data": "!"}}`)),
		"deeply nested":       plainPush(bytes.Repeat([]byte("["), 500_000)),
		"oversized":           rigMessage(strings.Repeat("a", 2<<20)),
		"long name":           rigMessage(strings.Repeat("é", 300_000)),
		"not text":            rigMessage("\xff\xfe"),
		"settings":            rigMessage(`{"cluster": "` + rigCluster + `", "fleet": "other"}`),
		"reserved policy id":  rigMessage(`{"policy": "__x__"}`),
		"long policy id":      rigMessage(`{"policy": "` + strings.Repeat("p", 5000) + `"}`),
		"odd message id":      plainPush(pushBody("../a/"+strings.Repeat("b", 5000), []byte("nonsense"))),
		"broken CloudEvent":   wholeEvent([]byte(`{"specversion": 7`)),
		"audit of wrong type": binaryEvent(auditEventType, []byte(`[1]`)),
		"audit of no cluster": rigAudit(rigCreate, "projects/../clusters/web", ""),
		"policy id not text":  wholeEvent([]byte(`{"specversion":"1.0","id":"1","source":"s","type":"` + documentEventType + `","subject":"documents/policies/%ff"}`)),
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			for range 2 {
				if code, took := r.answer(request); code != http.StatusOK || took != 0 {
					t.Errorf("answered %d after %s, want 200 at once", code, took)
				}
			}
			got := r.Result()
			if len(got.Rejected) != 1 || len(got.Records)+len(got.Calls) != 0 {
				t.Fatalf("%d notes, %d records and %d calls, want only one note", len(got.Rejected), len(got.Records), len(got.Calls))
			}
			for _, note := range got.Rejected {
				expires, _ := note["expireAt"].(time.Time)
				if reason, _ := note["reason"].(string); !expires.After(r.Sandbox.Clock.Now()) || reason == "" || len(fmt.Sprint(note)) > 4096 {
					t.Errorf("want a short note with a reason and expireAt, got %.500s", fmt.Sprint(note))
				}
			}
		})
	}
}

func TestPanicOnOneClusterLosesNoOther(t *testing.T) {
	r := newRig(t, withTeams(3))
	r.rest = func(req *http.Request, next http.RoundTripper) (*http.Response, error) {
		if strings.HasSuffix(req.URL.Path, "/clusters/web") {
			panic("a bug")
		}
		return next.RoundTrip(req)
	}
	r.run(10 * time.Minute)
	if got := r.record(); got.State != enroll.Retrying || got.Reason != enroll.InternalError || got.Fix == "" || got.NextAttemptAt.IsZero() {
		t.Errorf("the cluster's record is %+v", got)
	}
	if n := len(r.Result().Memberships); n != 3 {
		t.Errorf("%d of the 3 other clusters joined", n)
	}
	r.rest = nil
	r.run(time.Hour)
	r.wantEnrolled(4)
}

func TestNewerRecordIsLeftAlone(t *testing.T) {
	for name, fields := range map[string]map[string]any{
		"same shape":    {},
		"changed shape": {"attempts": map[string]any{"total": int64(3)}, "policies": "prod"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, withTeams(1))
			fields["schemaVersion"], fields["cluster"], fields["project"] = int64(enroll.SchemaVersion+1), rigResource, "acme-prod"
			fields["state"], fields["nextAttemptAt"] = "Migrating", r.Sandbox.Clock.Now()
			r.putRecord(fields)
			for _, request := range []eventRequest{rigAudit(rigCreate, rigResource, "a@example.com"), rigMessage(rigCluster), rigMessage(rigDryRun), rigMessage(`{"all": true}`)} {
				if code, _ := r.answer(request); code != http.StatusOK {
					t.Errorf("answered %d to %s", code, request.body)
				}
			}
			r.run(70 * time.Minute)
			got := r.Result()
			if diff := cmp.Diff(fields, got.Records[rigRecord]); diff != "" || len(got.History[rigRecord]) > 0 {
				t.Errorf("%d history entries, and the record changed:\n%s", len(got.History[rigRecord]), diff)
			}
			if len(got.Memberships) != 1 || got.Records["team-000_europe-west4_team-000"]["state"] != "Enrolled" {
				t.Errorf("want only the other cluster enrolled, got %s", got.Memberships)
			}
			r.lastSweep()
		})
	}
}

func TestUnknownFieldsSurvive(t *testing.T) {
	r := newRig(t)
	unknown := map[string]any{"ticket": "OPS-1", "a.b": int64(1 << 60), "review": map[string]any{"at": r.Sandbox.Clock.Now(), "by": []any{"x", 1.5, nil}}}
	doc := map[string]any{"schemaVersion": enroll.SchemaVersion, "cluster": rigResource, "project": "acme-prod", "state": "Waiting"}
	for key, value := range unknown {
		doc[key] = value
	}
	r.putRecord(doc)
	r.holdRegistration()
	r.publish(rigCluster)
	r.run(10 * time.Minute)
	r.wantEnrolled(1)
	for key, want := range unknown {
		if diff := cmp.Diff(want, r.Result().Records[rigRecord][key]); diff != "" {
			t.Errorf("%s:\n%s", key, diff)
		}
	}
}

func TestRecordStaysSmall(t *testing.T) {
	testenv.Slow(t, "writes very large specs")
	const edits, nameBytes, mostBytes = 10, 64, 512 << 10
	r := newRig(t)
	largest := 0
	r.grpc = func(method string, call func() error) error {
		err := call()
		if strings.HasSuffix(method, "/Commit") {
			data, _ := json.Marshal(r.Sandbox.Firestore.List(r.Config.Project, r.Config.Database, "clusters")[rigRecord])
			largest = max(largest, len(data))
		}
		return err
	}
	for edit := range edits {
		namespaces := make([]any, (policy.MaxPolicyBytes-4096)/nameBytes)
		for i := range namespaces {
			namespaces[i] = fmt.Sprintf("n%02d-%059d", edit, i)
		}
		r.must(r.Apply(scenario.Step{Policy: &scenario.Policy{ID: "prod", Doc: map[string]any{
			"mode": "enforce", "match": map[string]any{"folders": []any{"42"}}, "fleet": map[string]any{"project": "acme-fleet", "enableFeatures": true},
			"features": map[string]any{"policycontroller": map[string]any{"policyControllerHubConfig": map[string]any{
				"installSpec": "INSTALL_SPEC_ENABLED", "exemptableNamespaces": namespaces,
			}}},
		}}}))
		if features := fmt.Sprintf("%s", r.Sandbox.Google.Snapshot().Features); !strings.Contains(features, namespaces[0].(string)) {
			t.Fatalf("edit %d was not applied: %.1000s", edit, fmt.Sprint(r.Result().PolicyStatus, r.record().Message))
		}
	}
	r.wantEnrolled(1)
	if largest == 0 || largest > mostBytes {
		t.Errorf("the record reached %d bytes, want at most %d", largest, mostBytes)
	}
}

func TestGoogleFailuresAreRecordedNotRedelivered(t *testing.T) {
	for _, match := range []string{".", "gkehub", "^POST "} {
		for _, refusal := range []int{400, 403, 409, 429, 500, 503} {
			t.Run(fmt.Sprint(match, refusal), func(t *testing.T) {
				r := newRig(t)
				r.must(r.Sandbox.Google.AddFault(googleapis.Fault{Match: match, Status: refusal}))
				// The creator is too long, and the cut falls inside a character.
				code, _ := r.answer(rigAudit(rigCreate, rigResource, "a"+strings.Repeat("é", 200)))
				if got := r.record(); code != http.StatusOK || got.State == enroll.Enrolled || got.Reason == "" || got.NextAttemptAt.IsZero() {
					t.Errorf("answered %d, with the record %+v", code, got)
				}
			})
		}
	}
}

func TestFirestoreFailureAsksForRedelivery(t *testing.T) {
	for _, failing := range []string{"/BatchGetDocuments", "/Commit"} {
		t.Run(failing[1:], func(t *testing.T) {
			r := newRig(t)
			r.grpc = func(method string, call func() error) error {
				if strings.HasSuffix(method, failing) {
					return status.Error(codes.Unknown, "Firestore is down")
				}
				return call()
			}
			if code, _ := r.answer(rigMessage(rigCluster)); code != http.StatusInternalServerError || len(r.writes()) > 0 {
				t.Errorf("answered %d after the writes %v, want 500 and none", code, r.writes())
			}
			r.grpc = nil
			if code, _ := r.answer(rigMessage(rigCluster)); code != http.StatusOK {
				t.Errorf("answered %d once Firestore was back", code)
			}
			r.wantEnrolled(1)
		})
	}
}

// The sweep reads on each cluster's behalf too, so a panic can strike there.
func TestPanicInSweepLosesNoOtherProject(t *testing.T) {
	r := newRig(t, withTeams(3))
	r.rest = func(req *http.Request, next http.RoundTripper) (*http.Response, error) {
		if strings.Contains(req.URL.Path, "/projects/acme-prod/locations/") {
			panic("a bug")
		}
		return next.RoundTrip(req)
	}
	r.run(2 * time.Hour)
	if n := len(r.Result().Memberships); n != 3 {
		t.Errorf("%d of the 3 other clusters joined", n)
	}
}

// Without the project's id or the membership's link there is no record to write, so the event must come again.
func TestAnEventThatNamesNoRecordYetIsRedelivered(t *testing.T) {
	for name, request := range map[string]eventRequest{
		"project by number": rigMessage("200/europe-west4/web"),
		"whole project":     rigMessage(`{"project": "acme-prod"}`),
		"membership event":  rigAudit("google.cloud.gkehub.v1.GkeHub.CreateMembership", "projects/acme-fleet/locations/global/memberships/edge", ""),
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.must(r.Sandbox.Google.AddFault(googleapis.Fault{Match: ".", Status: http.StatusServiceUnavailable}))
			if code, _ := r.answer(request); code != http.StatusInternalServerError {
				t.Errorf("answered %d, so the event is lost", code)
			}
		})
	}
}
