package test

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/sandbox/googleapis"
	"github.com/fleet-enroller/enroller/internal/scenario"
)

const (
	sharingClusters = 8
	// sharingWorld has clusters that all want the mesh's default, on three instances, with operations that outlast a run.
	sharingWorld = `
projects: [{id: acme, number: "100"}]
function: {instances: 3, latency: 100ms}
timing: {membership: 5s, feature: 45s}
given:
  - feature: {project: acme, name: mesh, fleetDefaultMemberConfig: {mesh: {management: MANAGEMENT_AUTOMATIC}}}
  - policy: {id: base, doc: {mode: enforce, match: {all: true}, features: {mesh: {}}}}
  - cluster: {project: acme, location: us-east1, name: web, count: 8, autopilot: {enabled: true}}
`
	lastMember = "projects/acme/locations/us-east1/memberships/web-008"
	lastRecord = "acme_us-east1_web-008"
)

// newSharingRig stops while the first member's request runs, and the others wait.
func newSharingRig(t *testing.T) *rig {
	t.Helper()
	r := newRig(t, func(s *scenario.Scenario) {
		world, err := scenario.Parse("sharing.yaml", []byte(sharingWorld))
		if err != nil {
			t.Fatal(err)
		}
		*s = *world
	})
	r.publish(`{"all": true}`)
	r.run(40 * time.Second)
	if sent := r.syncs(); len(sent) != 1 || len(sent[0]) != 1 || sent[0][0] == path.Base(lastMember) {
		t.Fatalf("the requests so far are %v, want one for another member than the last", sent)
	}
	return r
}

// syncs returns the ids of the members in each v1 write that has reached Hub.
func (r *rig) syncs() (members [][]string) {
	for _, call := range r.writes() {
		var body struct{ MembershipSpecs map[string]json.RawMessage }
		r.must(json.Unmarshal(call.Body, &body))
		var ids []string
		for _, name := range slices.Sorted(maps.Keys(body.MembershipSpecs)) {
			ids = append(ids, path.Base(name))
		}
		if ids != nil {
			members = append(members, ids)
		}
	}
	return members
}

// timesSynced counts the function's changes to each member's spec, by the sandbox's own log.
func (r *rig) timesSynced() map[string]int {
	times := map[string]int{}
	for _, change := range r.Sandbox.Google.SpecChanges() {
		if change.By == googleapis.ByFunction {
			times[path.Base(change.Membership)]++
		}
	}
	return times
}

func (r *rig) wantSyncedOnce(members int) {
	r.t.Helper()
	times := r.timesSynced()
	if len(times) != members || slices.Max(slices.Collect(maps.Values(times))) != 1 {
		r.t.Errorf("want %d members synced once each, got %v in the requests %v", members, times, r.syncs())
	}
}

// onSync lets a hook answer the v1 writes. It gets each one's body.
func (r *rig) onSync(hook func(body string, send func() (*http.Response, error)) (*http.Response, error)) {
	r.rest = func(req *http.Request, next http.RoundTripper) (*http.Response, error) {
		if req.Method != http.MethodPatch {
			return next.RoundTrip(req)
		}
		body, err := io.ReadAll(req.Body)
		r.must(err)
		req.Body = io.NopCloser(bytes.NewReader(body))
		return hook(string(body), func() (*http.Response, error) { return next.RoundTrip(req) })
	}
}

func (r *rig) step(text string) {
	r.t.Helper()
	s, err := scenario.Parse("step.yaml", []byte("steps: [{then: 0s, "+text+"}]"))
	r.must(err)
	r.must(r.Apply(s.Steps[0]))
}

func TestMembersThatWaitShareARequest(t *testing.T) {
	r := newSharingRig(t)
	r.run(3 * time.Minute)
	r.wantEnrolled(sharingClusters)
	r.wantSyncedOnce(sharingClusters)
	if sent := r.syncs(); len(sent) != 2 {
		t.Errorf("want the other seven in one request, got %v", sent)
	}
	text, err := json.Marshal(r.Result().History[lastRecord])
	r.must(err)
	var history []enroll.Entry
	r.must(json.Unmarshal(text, &history))
	var syncs []enroll.Step
	for _, entry := range history {
		syncs = append(syncs, slices.DeleteFunc(entry.Writes, func(s enroll.Step) bool { return s.Action != enroll.SyncToDefault })...)
	}
	if len(syncs) != 1 || !strings.Contains(syncs[0].Operation, "/operations/") || len(syncs[0].Changes) == 0 {
		t.Errorf("want one sync in the history, with its changes and Hub's operation, got %+v", syncs)
	}
}

func TestOneBadMemberFailsNoOther(t *testing.T) {
	for name, refusal := range map[string]struct {
		status  int
		message string
	}{
		"Hub names it":         {status: http.StatusBadRequest, message: "InvalidValueError for field membership_specs[projects/100/locations/us-east1/memberships/web-008].origin: no"},
		"Hub does not name it": {status: http.StatusBadRequest, message: "a member cannot have this default"},
		"Hub breaks down":      {status: http.StatusInternalServerError, message: "Internal error encountered."},
	} {
		t.Run(name, func(t *testing.T) {
			r := newSharingRig(t)
			r.onSync(func(body string, send func() (*http.Response, error)) (*http.Response, error) {
				if !strings.Contains(body, lastMember) {
					return send()
				}
				answer := `{"error": {"message": "` + refusal.message + `"}}`
				return &http.Response{StatusCode: refusal.status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(answer))}, nil
			})
			r.run(10 * time.Minute)
			r.wantSyncedOnce(sharingClusters - 1)
			for id, record := range typedRecords(t, r.Result()) {
				isTold := strings.Contains(record.Message, refusal.message)
				if isBad := id == lastRecord; isTold != isBad || (record.State == enroll.Enrolled) == isBad {
					t.Errorf("%s is %s: %s", id, record.State, record.Message)
				}
			}
		})
	}
}

func TestASharedRequestSurvivesMishaps(t *testing.T) {
	type sender = func() (*http.Response, error)
	for name, mishap := range map[string]func(send sender) (*http.Response, error){
		"the request is lost": func(sender) (*http.Response, error) { return nil, io.ErrUnexpectedEOF },
		"the reply is lost": func(send sender) (*http.Response, error) {
			resp, _ := send()
			_ = resp.Body.Close()
			return nil, io.ErrUnexpectedEOF
		},
		"the sender dies before it": func(sender) (*http.Response, error) { panic(http.ErrAbortHandler) },
		"the sender dies after it": func(send sender) (*http.Response, error) {
			resp, _ := send()
			_ = resp.Body.Close()
			panic(http.ErrAbortHandler)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newSharingRig(t)
			r.onSync(func(_ string, send sender) (*http.Response, error) {
				r.rest = nil
				return mishap(send)
			})
			r.run(10 * time.Minute)
			r.wantEnrolled(sharingClusters)
			r.wantSyncedOnce(sharingClusters)
		})
	}
}

// Events are dropped, so that only the sender's own check can stop the write.
func TestWhatHappensWhileAMemberWaitsIsRespected(t *testing.T) {
	for name, tc := range map[string]struct {
		step   string
		synced int
	}{
		"a person sets the feature": {
			step:   `call: {method: PATCH, url: "https://gkehub.googleapis.com/v2/` + lastMember + `/features/servicemesh?allowMissing=true&updateMask=spec", body: {spec: {servicemesh: {management: MANAGEMENT_MANUAL}}}}`,
			synced: sharingClusters - 1,
		},
		"a hold":    {step: `document: {path: holds/` + lastRecord + `, doc: {for: 4h}}`, synced: sharingClusters - 1},
		"read-only": {step: `env: {ENROLLER_READ_ONLY: "true"}`, synced: 1},
	} {
		t.Run(name, func(t *testing.T) {
			r := newSharingRig(t)
			r.Sandbox.DropEvents(true)
			r.Sandbox.Google.SetInstant(true)
			r.step(tc.step)
			r.Sandbox.Google.SetInstant(false)
			r.run(10 * time.Minute)
			r.wantSyncedOnce(tc.synced)
			if r.timesSynced()[path.Base(lastMember)] > 0 {
				t.Error("the last member was written")
			}
		})
	}
}

func TestOperationsMayOutlastTickets(t *testing.T) {
	for _, length := range []time.Duration{125 * time.Second, 170 * time.Second, 330 * time.Second} {
		r := newRig(t, func(s *scenario.Scenario) {
			world, err := scenario.Parse("sharing.yaml", []byte(strings.Replace(sharingWorld, "45s", length.String(), 1)))
			if err != nil {
				t.Fatal(err)
			}
			*s = *world
		})
		r.publish(`{"all": true}`)
		r.run(3*length + 6*time.Minute)
		r.wantEnrolled(sharingClusters)
		r.wantSyncedOnce(sharingClusters)
		if sent := r.syncs(); len(sent) > 3 {
			t.Errorf("with operations of %s the requests are %v", length, sent)
		}
	}
}

func TestAFaultOfEveryMemberIsToldAndThenForgotten(t *testing.T) {
	r := newSharingRig(t)
	r.must(r.Sandbox.Google.AddFault(googleapis.Fault{Match: "PATCH ", OperationCode: 13, Message: "the default is broken"}))
	r.run(8 * time.Minute)
	told := 0
	for _, history := range r.Result().History {
		if text, _ := json.Marshal(history); bytes.Contains(text, []byte("the default is broken")) {
			told++
		}
	}
	if told != sharingClusters-1 {
		t.Errorf("%d members were told of Hub's error, want all that waited", told)
	}
	r.must(r.Sandbox.Google.AddFault(googleapis.Fault{Clear: true}))
	r.run(10 * time.Minute)
	r.wantEnrolled(sharingClusters)
}
