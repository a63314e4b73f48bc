package test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/sandbox/googleapis"
	"github.com/fleet-enroller/enroller/internal/scenario"
	"github.com/fleet-enroller/enroller/internal/store"
	"github.com/fleet-enroller/enroller/internal/testenv"
)

func rigClusters(project, name string, count int) scenario.Step {
	return scenario.Step{Cluster: &scenario.Cluster{
		Project: project, Location: "europe-west4", Name: name, Count: count,
		Fields: map[string]any{"workloadIdentityConfig": map[string]any{"workloadPool": project + ".svc.id.goog"}},
	}}
}

// withTeams adds n projects, each with a cluster that no event announces.
func withTeams(n int) func(*scenario.Scenario) {
	return func(s *scenario.Scenario) {
		for i := range n {
			id := fmt.Sprintf("team-%03d", i)
			s.Projects = append(s.Projects, googleapis.Project{ID: id, Parent: "folders/42"})
			s.Given = append(s.Given, rigClusters(id, id, 0))
		}
	}
}

func (r *rig) lastSweep() store.Tally {
	r.t.Helper()
	data, err := json.Marshal(r.Sandbox.Firestore.List(r.Config.Project, r.Config.Database, "tasks")[store.SweepID])
	r.must(err)
	var task store.Task
	r.must(json.Unmarshal(data, &task))
	if task.Last == nil {
		r.t.Fatalf("no sweep has finished: %s", data)
	}
	return *task.Last
}

func (r *rig) delivered(text string) (n int) {
	for _, d := range r.deliveries {
		if strings.Contains(string(d.Data), text) {
			n++
		}
	}
	return n
}

func TestSweepSpreadsAndResumes(t *testing.T) {
	testenv.Slow(t, "sweeps 100 projects")
	r := newRig(t, withTeams(99), func(s *scenario.Scenario) { s.Hub.Quota = 100 })
	r.noRedelivery = true
	lists := map[string]int{}
	listing := regexp.MustCompile(`/projects/([^/]+)/locations/-/clusters$`)
	r.rest = func(req *http.Request, next http.RoundTripper) (*http.Response, error) {
		if m := listing.FindStringSubmatch(req.URL.Path); m != nil {
			r.stall(1100 * time.Millisecond) // so that an invocation has time for about 40
			if lists[m[1]]++; m[1] == "team-060" && lists[m[1]] == 1 {
				panic(http.ErrAbortHandler)
			}
		}
		return next.RoundTrip(req)
	}
	r.Sandbox.DropEvents(true)
	r.run(40 * time.Minute)
	r.wantEnrolled(100)
	if lists["team-000"] != 1 || lists["team-060"] != 2 || lists["team-098"] != 1 {
		t.Errorf("want only the slice that crashed repeated, but the projects were listed thus: %v", lists)
	}
	if n := r.delivered(`"task":"sweep"`); n < 4 {
		t.Errorf("%d invocations, want three slices and a repeat", n)
	}
	if last := r.lastSweep(); last.Clusters != 100 || last.UnreadableCount != 0 {
		t.Errorf("the tally is %+v, want each cluster counted once", last)
	}
}

func TestSweepListsUnreadableProjects(t *testing.T) {
	r := newRig(t, withTeams(3))
	for project, status := range map[string]int{"team-000": http.StatusForbidden, "team-001": http.StatusServiceUnavailable} {
		r.must(r.Sandbox.Google.AddFault(googleapis.Fault{Match: "container.*/projects/" + project + "/", Status: status, Message: "not today"}))
	}
	r.run(20 * time.Minute)
	r.wantEnrolled(2)
	got := map[string]bool{}
	for _, gap := range r.lastSweep().Unreadable {
		got[gap.Name] = strings.Contains(gap.Error, "not today")
	}
	if diff := cmp.Diff(map[string]bool{"projects/team-000": true, "projects/team-001": true}, got); diff != "" {
		t.Errorf("unreadable projects, each with Google's words:\n%s", diff)
	}
	r.must(r.Sandbox.Google.AddFault(googleapis.Fault{Clear: true}))
	r.run(time.Hour)
	r.wantEnrolled(4)
	if last := r.lastSweep(); len(last.Unreadable) > 0 {
		t.Errorf("still unreadable: %v", last.Unreadable)
	}
}

func TestPartialListIsNotAbsence(t *testing.T) {
	for name, c := range map[string]struct{ path, body string }{
		"clusters":    {`/-/clusters$`, `{"missingZones": ["europe-west4-a"]}`},
		"memberships": {`/-/memberships$`, `{"unreachable": ["europe-west4"]}`},
		"specs":       {`/features(/servicemesh)?$`, `{"unreachable": ["europe-west4"]}`},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.run(30 * time.Minute)
			r.wantEnrolled(1)
			writes, partial, path := len(r.writes()), 0, regexp.MustCompile(c.path)
			r.rest = func(req *http.Request, next http.RoundTripper) (*http.Response, error) {
				// Only an answer that carries members can lack some.
				carriesMembers := name != "specs" || strings.HasPrefix(req.URL.Path, "/v2/") || strings.Contains(req.URL.RawQuery, "membershipSpecs")
				if req.Method != http.MethodGet || !path.MatchString(req.URL.Path) || !carriesMembers {
					return next.RoundTrip(req)
				}
				partial++
				body := c.body
				if name == "specs" && strings.HasSuffix(req.URL.Path, "/global/features") {
					// In a fleet's list, each feature says for itself what it could not reach.
					body = `{"resources": [{"name": "projects/acme-fleet/locations/global/features/servicemesh", "resourceState": {"state": "ACTIVE"}, "unreachable": ["europe-west4"]}]}`
				}
				return &http.Response{
					StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}},
					Body: io.NopCloser(strings.NewReader(body)), Request: req,
				}, nil
			}
			r.run(time.Hour)
			if partial == 0 || len(r.writes()) != writes {
				t.Errorf("%d partial answers led to the writes %v", partial, r.writes()[writes:])
			}
			if last := r.lastSweep(); last.UnreadableCount == 0 {
				t.Errorf("the sweep reports no gap: %+v", last)
			}
			if got := r.record(); got.State != enroll.Enrolled && got.State != enroll.Retrying || got.Membership == nil {
				t.Errorf("the record is %+v", got)
			}
			r.rest = nil
			r.run(time.Hour)
			r.wantEnrolled(1)
		})
	}
}

func TestUnchangedSweepIsQuiet(t *testing.T) {
	r := newRig(t, withTeams(5))
	r.run(90 * time.Minute) // the second sweep brings the policy's counts up to date
	r.wantEnrolled(6)
	before, first := r.Result(), r.lastSweep()
	r.deliveries = nil
	r.run(2 * time.Hour)
	after, last := r.Result(), r.lastSweep()
	if !last.FinishedAt.After(first.FinishedAt) || last.Clusters != 6 || last.Messages != 0 || r.delivered(`"cluster"`)+r.delivered("checkPolicy") != 0 {
		t.Errorf("the tally is %+v, and %d cluster messages were delivered", last, r.delivered(`"cluster"`))
	}
	if diff := cmp.Diff(before.Records, after.Records) + cmp.Diff(before.History, after.History) + cmp.Diff(before.PolicyStatus, after.PolicyStatus) +
		cmp.Diff(writesAmong(before.Calls), writesAmong(after.Calls)); diff != "" {
		t.Errorf("the sweep wrote:\n%s", diff)
	}
}

func TestBackfillKeepsToRateLimit(t *testing.T) {
	const perSecond, burst, clusters = 2, 4, 30
	r := newRig(t, func(s *scenario.Scenario) {
		s.Env["ENROLLER_RATE_LIMIT"] = fmt.Sprint(perSecond)
		s.Given = append(s.Given, rigClusters("acme-prod", "old", clusters-1))
	})
	r.run(55 * time.Minute)
	r.wantEnrolled(clusters)
	// A quota is the project's, whether a request names it by id or by number.
	for _, project := range []string{"acme-fleet|100", "acme-prod|200"} {
		var times []time.Time
		pattern := regexp.MustCompile(`^https://[^/]+/v[^/]+/projects/(` + project + `)\b`)
		for _, call := range r.Sandbox.Google.Calls() {
			if pattern.MatchString(call.URL) {
				times = append(times, call.Time)
			}
		}
		if len(times) < clusters {
			t.Fatalf("only %d requests to %s", len(times), project)
		}
		for i := range times {
			for j := i; j < len(times); j++ {
				if span := times[j].Sub(times[i]); float64(j-i+1) > burst+perSecond*span.Seconds()+0.01 {
					t.Fatalf("%d requests to %s within %s", j-i+1, project, span)
				}
			}
		}
	}
}
