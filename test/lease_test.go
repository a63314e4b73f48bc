package test

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/sandbox/googleapis"
	"github.com/fleet-enroller/enroller/internal/sandbox/push"
	"github.com/fleet-enroller/enroller/internal/scenario"
)

// rigWorld ends inside given, so that a test can add to it.
const rigWorld = `
env: {ENROLLER_FLEETS: '{"acme-fleet": ["folders/42"]}'}
projects:
  - {id: acme-fleet, number: "100", parent: organizations/1}
  - {id: acme-prod, number: "200", parent: folders/42}
folders: {"42": organizations/1}
timing: {membership: 5s, feature: 2s}
given:
  - feature: {project: acme-fleet, name: mesh}
  - policy: {id: prod, doc: {mode: enforce, match: {folders: ["42"]}, fleet: {project: acme-fleet}, features: {mesh: {management: MANAGEMENT_AUTOMATIC}}}}
  - cluster: {project: acme-prod, location: europe-west4, name: web, workloadIdentityConfig: {workloadPool: acme-prod.svc.id.goog}}
`

const (
	rigCluster = "acme-prod/europe-west4/web"
	rigRecord  = "acme-prod_europe-west4_web"
	rigDryRun  = `{"cluster": "` + rigCluster + `", "dryRun": true}`
)

// rig is a world on the simulated clock, with hooks that a test can change as it goes.
type rig struct {
	*scenario.World
	t *testing.T

	rest func(req *http.Request, next http.RoundTripper) (*http.Response, error)
	grpc func(method string, call func() error) error
	// noRedelivery drops every attempt but the first.
	noRedelivery bool
	deliveries   []push.Delivery
}

type rigTransport struct {
	*rig
	next http.RoundTripper
}

func (r rigTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	if r.rest == nil {
		return r.next.RoundTrip(req)
	}
	return r.rest(req, r.next)
}

func newRig(t *testing.T, edits ...func(*scenario.Scenario)) *rig {
	t.Helper()
	s, err := scenario.Parse("rig.yaml", []byte(rigWorld))
	if err != nil {
		t.Fatal(err)
	}
	for _, edit := range edits {
		edit(s)
	}
	r := &rig{t: t}
	r.World, err = scenario.New(s, scenario.Options{
		REST: func(next http.RoundTripper) http.RoundTripper { return rigTransport{r, next} },
		GRPC: func(_ context.Context, method string, call func() error) error {
			if r.grpc == nil {
				return call()
			}
			return r.grpc(method, call)
		},
		Deliveries: func(d push.Delivery) push.Fate {
			r.deliveries = append(r.deliveries, d)
			return push.Fate{Drop: r.noRedelivery && d.Attempt > 1}
		},
	})
	r.must(err)
	t.Cleanup(r.Close)
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) publish(text string) { r.must(r.Sandbox.Topic.Publish([]byte(text), nil)) }

// run stops on time, unlike Advance, even with deliveries in flight.
func (r *rig) run(d time.Duration) {
	r.t.Helper()
	r.Sandbox.Clock.Run(d)
	r.must(r.Sandbox.Subscription.Panicked())
}

// stall holds up the worker that a hook is called by.
func (r *rig) stall(d time.Duration) { _ = r.Sandbox.Clock.Sleep(context.Background(), d) }

func (r *rig) record() enroll.Record { return typedRecords(r.t, r.Result())[rigRecord] }

func (r *rig) writes() []googleapis.Call { return writesAmong(r.Sandbox.Google.Calls()) }

func (r *rig) wantEnrolled(clusters int) {
	r.t.Helper()
	result := r.Result()
	if len(result.Records) != clusters || len(result.Memberships) != clusters {
		r.t.Fatalf("%d records and %d memberships, want %d of each", len(result.Records), len(result.Memberships), clusters)
	}
	for id, record := range typedRecords(r.t, result) {
		if record.State != enroll.Enrolled || record.Lease != nil || record.Queued != nil {
			r.t.Fatalf("%s is not enrolled and at rest: %+v", id, record)
		}
	}
}

// onRegister gathers the request id of each registration, and lets first handle the first one.
func (r *rig) onRegister(first func(*http.Request, http.RoundTripper) (*http.Response, error)) (requestIDs *[]string) {
	var ids []string
	r.rest = func(req *http.Request, next http.RoundTripper) (*http.Response, error) {
		if req.Method == http.MethodPost && strings.HasSuffix(req.URL.Path, "/memberships") {
			if ids = append(ids, req.URL.Query().Get("requestId")); len(ids) == 1 && first != nil {
				return first(req, next)
			}
		}
		return next.RoundTrip(req)
	}
	return &ids
}

// holdRegistration starts a run, and returns while its registration has 9 seconds still to wait.
func (r *rig) holdRegistration() {
	r.t.Helper()
	r.onRegister(func(req *http.Request, next http.RoundTripper) (*http.Response, error) {
		r.stall(10 * time.Second)
		return next.RoundTrip(req)
	})
	r.publish(rigCluster)
	r.run(time.Second)
	if r.record().Lease == nil {
		r.t.Fatal("a write is on its way with no lease")
	}
}

func TestTriggerDuringRunCausesAnotherRun(t *testing.T) {
	r := newRig(t)
	r.holdRegistration()
	calls := len(r.Sandbox.Google.Calls())
	r.publish(rigCluster)
	r.run(time.Second)
	if extra := r.Sandbox.Google.Calls()[calls:]; len(extra) > 0 || r.record().Queued == nil {
		t.Fatalf("the second trigger made the calls %v and queued %v", extra, r.record().Queued)
	}
	r.run(50 * time.Second) // short of the first tick
	r.wantEnrolled(1)
	if n := len(r.writes()); n != 2 {
		t.Errorf("%d writes, want one membership and one spec", n)
	}
	all := r.Sandbox.Google.Calls()
	lastWrite := slices.IndexFunc(all, func(c googleapis.Call) bool { return c.Method == http.MethodPatch })
	if !slices.ContainsFunc(all[lastWrite:], func(c googleapis.Call) bool { return strings.Contains(c.URL, "/clusters/web") }) {
		t.Error("the cluster was not read again after the first run")
	}
}

func TestStalledWorkerIsFencedOff(t *testing.T) {
	const stall = 30 * time.Minute // past the second look that follows a registration
	atCommit := func(landed bool) func(*rig, *bool) {
		return func(r *rig, woke *bool) {
			r.grpc = func(method string, call func() error) (err error) {
				if !strings.HasSuffix(method, "/Commit") {
					return call()
				}
				r.grpc = nil
				if landed {
					err = call()
				}
				r.stall(stall)
				if *woke = true; !landed {
					err = call()
				}
				return err
			}
		}
	}
	for name, arrange := range map[string]func(*rig, *bool){
		"before its intent is stored": atCommit(false),
		"after its intent is stored":  atCommit(true),
		"after its first write": func(r *rig, woke *bool) {
			r.onRegister(func(req *http.Request, next http.RoundTripper) (*http.Response, error) {
				defer func() { r.stall(stall); *woke = true }()
				return next.RoundTrip(req)
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			r, woke := newRig(t), false
			arrange(r, &woke)
			r.publish(rigCluster)
			r.run(stall - time.Minute)
			r.wantEnrolled(1)
			before := r.Result()
			if r.run(5 * time.Minute); !woke {
				t.Fatal("no worker stalled")
			}
			after := r.Result()
			if diff := cmp.Diff(writesAmong(before.Calls), writesAmong(after.Calls)) + cmp.Diff(before.Records, after.Records) + cmp.Diff(before.History, after.History); diff != "" {
				t.Errorf("the stalled worker went on:\n%s", diff)
			}
		})
	}
}

func TestTickPicksUpCrashBetweenIntentAndWrite(t *testing.T) {
	r := newRig(t)
	r.noRedelivery = true
	ids := r.onRegister(func(*http.Request, http.RoundTripper) (*http.Response, error) { panic(http.ErrAbortHandler) })
	r.publish(rigCluster)
	r.run(enroll.Deadline)
	if r.record().Lease == nil || len(r.writes()) > 0 {
		t.Fatalf("within the deadline: lease %v, writes %v", r.record().Lease, r.writes())
	}
	r.run(4 * time.Minute)
	r.wantEnrolled(1)
	if len(*ids) != 2 || (*ids)[0] == "" || (*ids)[0] != (*ids)[1] {
		t.Errorf("request ids %q, want the same one twice", *ids)
	}
	if trigger := r.Result().History[rigRecord][0]["trigger"]; trigger != "tick" {
		t.Errorf("picked up by %v, want the tick", trigger)
	}
}

func TestLostReplyKeepsItsRequestID(t *testing.T) {
	for name, arrives := range map[string]bool{"the request arrived": true, "it did not": false} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			ids := r.onRegister(func(req *http.Request, next http.RoundTripper) (*http.Response, error) {
				if arrives {
					if resp, err := next.RoundTrip(req); err == nil {
						_ = resp.Body.Close()
					}
				}
				return nil, io.ErrUnexpectedEOF
			})
			r.publish(rigCluster)
			r.run(10 * time.Minute)
			r.wantEnrolled(1)
			// A write that arrived may be found by reading, and then needs no repeat.
			if (*ids)[0] == "" || len(slices.Compact(slices.Clone(*ids))) != 1 || !arrives && len(*ids) != 2 {
				t.Errorf("request ids %q, want the same one each time", *ids)
			}
			if got := r.record().Membership.Outcome; got != enroll.Created {
				t.Errorf("our own membership is %s", got)
			}
		})
	}
}

func TestFailedOperationGetsNewRequestID(t *testing.T) {
	r := newRig(t)
	ids := r.onRegister(nil)
	r.must(r.Sandbox.Google.AddFault(googleapis.Fault{Match: "^POST .*/memberships", Times: 1, OperationCode: 13}))
	r.publish(rigCluster)
	r.run(10 * time.Minute)
	r.wantEnrolled(1)
	if len(*ids) != 2 || slices.Contains(*ids, "") || (*ids)[0] == (*ids)[1] {
		t.Errorf("request ids %q, want two different ones", *ids)
	}
}

func TestDryRunDuringRunCancelsNothing(t *testing.T) {
	for name, crash := range map[string]bool{"the run ends": false, "the run crashes": true} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.noRedelivery = true
			r.holdRegistration()
			r.publish(rigDryRun)
			r.run(time.Second)
			if q := r.record().Queued; q == nil || !q.DryRun || len(r.writes()) > 0 {
				t.Fatalf("queued %v, writes %v", q, r.writes())
			}
			if crash {
				r.rest = func(*http.Request, http.RoundTripper) (*http.Response, error) {
					r.rest = nil
					panic(http.ErrAbortHandler)
				}
			}
			r.run(10 * time.Minute)
			r.wantEnrolled(1)
			if n := len(r.writes()); n != 2 {
				t.Errorf("%d writes, want one membership and one spec", n)
			}
		})
	}
}

func TestQueuedDryRunWritesNothing(t *testing.T) {
	r := newRig(t)
	r.Sandbox.DropEvents(true)
	r.holdRegistration()
	r.publish(rigDryRun)
	// The membership goes just as the first run ends, which leaves the dry run something to do.
	r.grpc = func(method string, call func() error) error {
		err := call()
		if strings.HasSuffix(method, "/Commit") && r.record().State == enroll.Enrolled {
			r.grpc = nil
			r.Sandbox.Google.SetInstant(true)
			r.Sandbox.Google.Do(http.MethodDelete, "https://gkehub.googleapis.com/v1/"+r.record().Membership.Name, nil)
			r.Sandbox.Google.SetInstant(false)
		}
		return err
	}
	r.run(50 * time.Second)
	if got := r.Result(); len(r.writes()) != 2 || len(got.Memberships) != 0 || r.record().State == enroll.Enrolled {
		t.Errorf("%d writes and %d memberships, want 2 and 0, and a record that shows the loss: %+v", len(r.writes()), len(got.Memberships), r.record())
	}
}
