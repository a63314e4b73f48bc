package test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/sandbox/googleapis"
	"github.com/fleet-enroller/enroller/internal/scenario"
)

// slowProjects has each list of clusters take 25 seconds, so that an invocation scans two projects.
// It counts the lists of the fleet's members.
func (r *rig) slowProjects() (memberLists *int) {
	memberLists = new(0)
	r.rest = func(req *http.Request, next http.RoundTripper) (*http.Response, error) {
		if strings.HasSuffix(req.URL.Path, "/-/clusters") {
			r.stall(25 * time.Second)
		}
		if strings.HasSuffix(req.URL.Path, "/acme-fleet/locations/-/memberships") {
			*memberLists++
		}
		return next.RoundTrip(req)
	}
	return memberLists
}

// newSweepingRig returns eleven enrolled clusters, and a sweep that has read their fleet and is minutes from team-009.
func newSweepingRig(t *testing.T) (r *rig, memberLists *int) {
	r = newRig(t, withTeams(10), func(s *scenario.Scenario) { s.Function.Instances = 3 })
	r.run(2 * time.Hour)
	r.wantEnrolled(11)
	memberLists = r.slowProjects()
	r.run(2 * time.Minute)
	if *memberLists != 1 {
		t.Fatalf("the fleet has been listed %d times", *memberLists)
	}
	return r, memberLists
}

func (r *rig) wantSweep(clusters, messages int) {
	r.t.Helper()
	last := r.lastSweep()
	recent := r.Sandbox.Clock.Now().Sub(last.FinishedAt) < 30*time.Minute
	if !recent || last.Clusters != clusters || last.Messages != messages || last.UnreadableCount != 0 {
		r.t.Errorf("the tally is %+v, want %d clusters and %d messages", last, clusters, messages)
	}
}

func TestASweepPassesTheFleetFromInstanceToInstance(t *testing.T) {
	r, memberLists := newSweepingRig(t)
	r.run(10 * time.Minute)
	r.wantSweep(11, 0)
	if *memberLists != 1 {
		t.Errorf("the fleet was listed %d times", *memberLists)
	}
}

func TestASweepDoesNotJudgeARecordByAnOlderFleet(t *testing.T) {
	r, _ := newSweepingRig(t)
	const newCluster = `{"cluster": {"name": "new", "initialNodeCount": 1, "workloadIdentityConfig": {"workloadPool": "team-009.svc.id.goog"}}}`
	r.Sandbox.Google.SetInstant(true)
	status, body := r.Sandbox.Google.Do(http.MethodPost, "https://container.googleapis.com/v1/projects/team-009/locations/europe-west4/clusters", []byte(newCluster))
	r.Sandbox.Google.SetInstant(false)
	if status != http.StatusOK {
		t.Fatalf("%d %s", status, body)
	}
	r.publish("team-009/europe-west4/new")
	r.run(10 * time.Minute)
	r.wantEnrolled(12)
	r.wantSweep(12, 0)
	if got := r.Result().PolicyStatus["prod"]; got["matchedClusters"] != int64(12) || got["wouldChange"] != int64(0) {
		t.Errorf("the policy's status is %v", got)
	}
}

func TestASweepNoticesAProjectThatIsShutDownAfterItsListing(t *testing.T) {
	r, _ := newSweepingRig(t)
	r.must(r.Sandbox.Google.SetProject(googleapis.Project{ID: "team-009", State: "DELETE_REQUESTED"}))
	r.run(10 * time.Minute)
	if last := r.lastSweep(); last.UnreadableCount != 0 || last.Messages != 1 {
		t.Errorf("the tally is %+v", last)
	}
	if got := typedRecords(t, r.Result())["team-009_europe-west4_team-009"]; got.Reason != enroll.ProjectShutDown {
		t.Errorf("the record is %+v", got)
	}
}

func TestASweepFinishesHoweverSlowGoogleIs(t *testing.T) {
	r := newRig(t, withTeams(2))
	r.slowGoogle(29 * time.Second)
	r.run(time.Hour)
	if last := r.lastSweep(); last.Projects != 4 || last.UnreadableCount == 0 {
		t.Errorf("the tally is %+v, want every project, and what there was no time to read", last)
	}
	if longest := r.Usage().LongestInvocation; longest > enroll.Deadline.Seconds() {
		t.Errorf("an invocation took %v seconds", longest)
	}
}

func withFolders(n int) func(*scenario.Scenario) {
	return func(s *scenario.Scenario) {
		for i := range n {
			s.Folders[fmt.Sprint(1000+i)] = "folders/42"
		}
		s.Projects = append(s.Projects, googleapis.Project{ID: "deep", Parent: "folders/1001"})
		s.Given = append(s.Given, rigClusters("deep", "deep", 0))
	}
}

func TestAWalkRepeatsOnlyTheListThatFailed(t *testing.T) {
	r := newRig(t, withFolders(150))
	lists := map[string]int{}
	r.rest = func(req *http.Request, next http.RoundTripper) (*http.Response, error) {
		parent := req.URL.Query().Get("parent")
		if req.URL.Path != "/v3/projects" {
			return next.RoundTrip(req)
		}
		lists[parent]++
		if parent == "folders/1001" && lists[parent] == 1 {
			return nil, io.ErrUnexpectedEOF
		}
		return next.RoundTrip(req)
	}
	r.run(20 * time.Minute)
	r.wantSweep(2, 2)
	if lists["folders/1001"] != 2 || lists["folders/1000"] != 1 || lists["folders/1149"] != 1 {
		t.Errorf("the folders were listed thus: %v", lists)
	}
}

func TestScansOnThreeInstancesKeepToResourceManagersQuota(t *testing.T) {
	r := newRig(t, withFolders(100), func(s *scenario.Scenario) {
		s.Env["ENROLLER_RATE_LIMIT"] = "0"
		s.Function.Instances = 3
	})
	const scans = 9
	for range scans {
		r.publish(`{"all": true, "dryRun": true}`)
	}
	r.run(30 * time.Minute)
	for _, call := range r.Sandbox.Google.Calls() {
		if call.Status == http.StatusTooManyRequests {
			t.Fatalf("%s was refused at %s", call.URL, call.Time)
		}
	}
	finished := 0
	for _, task := range r.Sandbox.Firestore.List(r.Config.Project, r.Config.Database, "tasks") {
		if last, _ := task["last"].(map[string]any); task["kind"] == "retrigger" && last["clusters"] == int64(2) {
			finished++
		}
	}
	if finished != scans {
		t.Errorf("%d of %d scans found both clusters", finished, scans)
	}
}
